package cuzk4j.cuda.calibration;

import static java.nio.charset.StandardCharsets.UTF_8;

import cuzk4j.cuda.task.Speeds;
import cuzk4j.support.IoText;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One calibration in the cache. A file that is missing, damaged or of another format is simply measured again. */
record SpeedsFile(Path path) {
    private static final Logger LOG = LoggerFactory.getLogger(SpeedsFile.class);
    private static final String FORMAT = "1";
    private static final double MOST_MULTIPLICATIONS = 1000;

    Optional<Speeds> read() {
        Properties values = new Properties();
        try (Reader reader = Files.newBufferedReader(path)) {
            values.load(reader);
            Speeds speeds = new Speeds(
                    Double.parseDouble(values.getProperty("affine", "")),
                    Double.parseDouble(values.getProperty("per_entry", "")));
            boolean usable = FORMAT.equals(values.getProperty("format"))
                    && isPlausible(speeds.affine())
                    && isPlausible(speeds.perEntry());
            return usable ? Optional.of(speeds) : Optional.empty();
        } catch (IOException | IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    void write(Speeds speeds) {
        String text = "format=" + FORMAT + "\naffine=" + speeds.affine() + "\nper_entry=" + speeds.perEntry() + "\n";
        try {
            PendingFile.save(path, text.getBytes(UTF_8));
        } catch (IOException e) {
            LOG.warn("Cannot keep the card's calibration in {}: {}", path.getParent(), IoText.reason(e));
        }
    }

    private static boolean isPlausible(double multiplications) {
        return multiplications > 0 && multiplications < MOST_MULTIPLICATIONS;
    }
}
