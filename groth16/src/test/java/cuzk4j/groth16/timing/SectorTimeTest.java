package cuzk4j.groth16.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import cuzk4j.groth16.backend.Footprint;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The measured times are of a 32 GiB PoRep with the plain key, on an H100 with 24 GB left. The passes' times are set to
 * give that card's 8.71 s without waits, so it is the waits that are tested.
 */
class SectorTimeTest {
    private static final double GIB = 1L << 30;
    private static final double BUS = 50e9;
    private static final PassTime QUOTIENT = new PassTime(0.82, 0.59);
    private static final PassTime SUMS = new PassTime(0.51, 0.51);

    @ParameterizedTest
    @CsvSource({
        "11.7, 29.4, 0,    1, Infinity, 8.81",
        "11.6, 0,    29.5, 4, 13e9,     8.76",
        "11.6, 0,    29.5, 4, 3e9,      10.7",
        "11.6, 0,    29.5, 1, 0.6e9,    64.1"
    })
    void theWaitsAreThoseThatWereMeasured(
            double card, double host, double file, int sharing, double disk, double measured) {
        assertThat(placed(card, host, file, sharing).seconds(BUS, disk)).isCloseTo(measured, within(0.06 * measured));
    }

    @Test
    void residentBasesNeverWait() {
        assertThat(placed(41.1, 0, 0, 1).seconds(1, 1)).isCloseTo(8.71, within(1e-9));
    }

    @Test
    void everyPartitionReadsWhatIsMissingOfH() {
        assertThat(placed(0, 0, 41, 1).diskBytes()).isEqualTo(149L << 30);
        assertThat(placed(2, 9, 30, 2).diskBytes()).isEqualTo((long) (24.5 * GIB));
    }

    @Test
    void aPassesTimeLeavesOutItsWaits() {
        assertThat(PassTime.of(Map.of(
                        "ntt", 1_000_000_000L,
                        "msm-h", 2_000_000_000L,
                        "disk-wait", 4_000_000_000L,
                        "copy-wait", 8_000_000_000L)))
                .isEqualTo(new PassTime(3, 2));
    }

    private static SectorTime placed(double card, double host, double file, int sharing) {
        Footprint placement = new Footprint((long) (card * GIB), (long) (host * GIB), (long) (file * GIB));
        return new SectorTime(QUOTIENT, SUMS, 10, placement, 12L << 30, sharing);
    }
}
