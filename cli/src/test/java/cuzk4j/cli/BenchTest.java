package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Report;
import cuzk4j.bench.report.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class BenchTest {
    @TempDir
    Path directory;

    @Test
    void aSweepProvesEveryJobAnewAndKeepsWhatAVerifierNeeds() throws IOException {
        Path kept = directory.resolve("kept");
        Path json = directory.resolve("run.json");
        String out = Cli.proving(
                        "bench",
                        "wpost-2k",
                        "-n",
                        2,
                        "-j",
                        "1,2",
                        "--warmup",
                        0,
                        "--unblinded",
                        "--keep",
                        kept,
                        "--json",
                        json)
                .succeeded();
        assertThat(out).contains("wpost-2k, concurrency 1", "wpost-2k, concurrency 2", Run.SUSTAINED);

        List<Run> runs = Report.read(json).runs();
        assertThat(runs.getFirst().notes()).isEqualTo(runs.getLast().notes());
        // A job that was answered from kept results would have no stages.
        assertThat(runs.getLast().spans())
                .filteredOn(span -> span.stage().equals("quotient"))
                .hasSize(2);
        assertThat(runs.getLast().spans()).allMatch(span -> span.start() >= 0 && span.start() <= span.end());
        assertThat(runs.getLast().stages()).extracting(Figure::name).contains("witness", "card msm-h", "verify");

        try (Stream<Path> files = Files.list(kept)) {
            assertThat(files.map(Path::toString).filter(name -> name.endsWith(".proof")))
                    .hasSize(4)
                    .allSatisfy(proof -> Cli.run(
                                    "verify",
                                    proof.replaceFirst("\\.[^.]+\\.proof$", ".json"),
                                    proof,
                                    "--params",
                                    kept,
                                    "--test-params")
                            .succeeded());
        }
        assertThat(Files.mismatch(kept.resolve("wpost-2k-0.json"), kept.resolve("wpost-2k-1.json")))
                .isNotNegative();
        Cli.proving("bench", "wpost-2k", "--keep", kept).failed(1, "already holds proofs");
    }

    @Test
    void aCircuitThatFailsStopsNoOther() {
        Cli result = Cli.proving("bench", "winning-2k", Cli.request("wpost-2k"), "-n", 1, "--warmup", 0);
        result.failed(1, "winning-2k failed", "the file of winning-2k is missing");
        assertThat(result.out()).contains("wpost-2k, concurrency 3");
    }

    @Test
    void aRunOfSealingSaysHowFullItsSectorsAre() {
        assertThat(Cli.run("bench", "witness", "snap-2k", "-n", 1).succeeded()).containsPattern("filled +100%");
        assertThat(Cli.run("bench", "witness", "snap-2k", "-n", 1, "--filled", 0)
                        .succeeded())
                .containsPattern("filled +0%");
        assertThat(Cli.run("bench", "witness", Cli.request("snap-2k"), "-n", 1).succeeded())
                .containsPattern("filled +as in the request files");
        assertThat(Cli.run("bench", "witness", "wpost-2k", "-n", 1).succeeded()).doesNotContain("filled");
        Cli.run("bench", "witness", "snap-2k", "--filled", 101).failed(2, "not a whole percentage from 0 to 100");
    }

    @Test
    void theHostsModesNeedNoParameters() {
        assertThat(Cli.run("bench", "witness", "wpost-2k", "-n", 1).succeeded()).contains("all witnesses");
        assertThat(Cli.run("bench", "circuit", Cli.request("wpost-2k")).succeeded())
                .containsPattern("constraints +21866")
                .contains("equal");
    }
}
