package cuzk4j.filecoin.params;

import cuzk4j.groth16.KeyFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Which prepared key a circuit has.
 *
 * @param file the first usable one of the newest format that there is
 * @param format that file's, or the plain one if there is none
 * @param passedOver what is wrong with each unusable file that was looked at, in a sentence that names the file
 */
public record PreparedChoice(Optional<Path> file, KeyFormat format, List<String> passedOver) {
    public static final PreparedChoice NONE = new PreparedChoice(Optional.empty(), KeyFormat.PLAIN, List.of());

    public PreparedChoice {
        passedOver = List.copyOf(passedOver);
    }
}
