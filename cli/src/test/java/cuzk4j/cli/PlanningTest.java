package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code doctor --card-memory}, at 32 GiB. */
@Tag("slow")
class PlanningTest {
    @Test
    void aSharedCardAndASmallHostServeEveryKind() {
        assertThat(plan("24GB", "16Gi", "--disk-speed", "3GB/s").succeeded())
                .contains("the host's 16.0 GiB", "the parameter files take 133 GiB")
                .containsPattern("ok +porep-32g +card: .* resident, .* read from the file")
                .containsPattern("ok +wpost-32g +each partition waits 1\\d s")
                .containsPattern("note +snap-32g +a prepared key of .* would save about \\d\\d%")
                .doesNotContain("WARN", "prepare wpost");
    }

    @Test
    void nothingIsPinnedIfThatIsForbidden() {
        assertThat(plan("24564MiB", "512G", "--kinds", "porep").succeeded()).doesNotContain(" 0 B on the host");
        assertThat(plan("24564MiB", "512G", "--kinds", "porep", "--set", "srs.pin_bases=false")
                        .succeeded())
                .contains(" 0 B on the host");
    }

    @Test
    void theRemedyForASlowDiskWorks() {
        Cli slow = plan("24GB", "16GB", "--disk-speed", "600MB/s", "--partitions", 10);
        assertThat(slow.succeeded()).containsPattern("WARN +wpost-32g .* of its 30 minutes");
        String speed = slow.remedy("a disk that reads (\\d+ MiB/s)");
        assertThat(plan("24GB", "16GB", "--disk-speed", speed, "--partitions", 10)
                        .succeeded())
                .doesNotContain("WARN");
    }

    @Test
    void theRemedyForASmallHostWorks() {
        Cli small = plan("24GB", "6GB");
        assertThat(small.out()).containsPattern("FAIL +wpost-32g +it needs").containsPattern("ok +porep-32g");
        String budget = small.remedy("total_budget = \"(\\w+)\"");
        plan("24GB", budget, "--set", "memory.total_budget=" + budget).succeeded();
    }

    @Test
    void theRemediesForASmallCardWork() {
        Cli small = plan("8GB", "16GB", "--kinds", "porep");
        small.failed(1, "1 check failed");
        assertThat(plan(small.remedy("a card with (\\d+ MiB)"), "16GB", "--kinds", "porep")
                        .succeeded())
                .contains("gpus.headroom");

        Cli capped = plan("24GB", "16GB", "--kinds", "porep", "--set", "gpus.memory_cap=4GiB");
        String cap = capped.remedy("memory_cap = \"(\\w+)\"");
        plan("24GB", "16GB", "--kinds", "porep", "--set", "gpus.memory_cap=" + cap)
                .succeeded();
    }

    @Test
    void whatIsPreloadedIsPlannedToo() {
        assertThat(plan("24GB", "16GB", "--set", "srs.preload=[\"wpost-2k\"]").succeeded())
                .contains("wpost-2k", "wpost-32g");
    }

    @Test
    void aSizeNeedsItsUnit() {
        plan("24", "16GB").failed(2, "write its unit");
        Cli.run("doctor", "--host-memory", "16GB").failed(2, "--card-memory");
    }

    private static Cli plan(String card, String host, Object... options) {
        return Cli.run(
                Stream.concat(Stream.of("doctor", "--card-memory", card, "--host-memory", host), Stream.of(options))
                        .toArray());
    }
}
