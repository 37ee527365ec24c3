package cuzk4j.cuda.calibration;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.TestCard;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.task.Speeds;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CalibrationTest {
    @TempDir
    Path cache;

    @Test
    void aCardIsMeasuredOnceAndOnlyWithMemoryToSpare() {
        try (TestCard test = new TestCard();
                CardMemory full = new CardMemory(test.card, new CudaOptions(0, Long.MAX_VALUE / 2))) {
            assertThat(Calibration.of(test.card, full, Optional.of(cache))).isEmpty();
            assertThat(cache).isEmptyDirectory();

            var measured = Calibration.of(test.card, test.memory, Optional.of(cache));
            assertThat(measured).containsOnlyKeys(G1.GROUP, G2.GROUP);
            assertThat(test.memory.reserved()).isZero();
            assertThat(Calibration.of(test.card, full, Optional.of(cache))).isEqualTo(measured);
        }
    }

    @Test
    void theFirstFormatIsRead() throws IOException {
        Path file = Files.writeString(cache.resolve("card"), "per_entry=0.75\r\naffine=6.5\r\nformat=1\r\n");
        assertThat(new SpeedsFile(file).read()).contains(new Speeds(6.5, 0.75));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "format=2\naffine=6\nper_entry=1", "format=1\naffine=NaN\nper_entry=1", "format=1\naff"})
    void aDamagedOrNewerFileIsPassedOver(String text) throws IOException {
        Path file = Files.writeString(cache.resolve("card"), text);
        assertThat(new SpeedsFile(file).read()).isEmpty();
    }
}
