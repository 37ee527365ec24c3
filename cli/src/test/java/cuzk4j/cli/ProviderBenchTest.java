package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Report;
import cuzk4j.bench.report.Run;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bench provider}, and the daemon that {@code --serve} starts. */
@Tag("slow")
class ProviderBenchTest {
    private final FakeCard card = new FakeCard(0);

    @TempDir
    Path directory;

    private Daemon start(Map<String, String> settings) throws IOException {
        Config config = Config.defaults(settings);
        return Daemon.start(
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false),
                        List.of(card.spec()),
                        ParameterStore.seeded(directory, 1)));
    }

    private Cli provider(Object... more) {
        Stream<Object> common = Stream.of(
                "bench",
                "provider",
                "--test-params",
                "--seed",
                1,
                "--params",
                directory,
                "--json",
                directory.resolve("run.json"));
        return Cli.run(Stream.concat(common, Stream.of(more)).toArray());
    }

    private List<Run> runs() throws IOException {
        return Report.read(directory.resolve("run.json")).runs();
    }

    private static double value(Run run, String name) {
        return run.figure(name).orElseThrow().value();
    }

    @Test
    void everyRowIsMeasuredFromOutsideAndEveryProofIsKept() throws IOException {
        Path kept = directory.resolve("kept");
        try (Daemon daemon = start(Map.of("daemon.listen", "127.0.0.1:0"))) {
            provider("wpost-2k", "porep-2k", "winning-2k", "-n", 2, "--addr", daemon.address(), "--keep", kept)
                    .succeeded();
        }

        assertThat(runs())
                .extracting(Run::series)
                .containsExactly(
                        "winning-2k, first job",
                        "porep-2k, first job",
                        "wpost-2k, first job",
                        "porep-2k, sustained",
                        "evicting wpost-2k",
                        "the worst WinningPoSt",
                        "summary");
        Run sustained = runs().get(3);
        assertThat(sustained.notes()).containsEntry("distinct requests", "2");
        assertThat(sustained.stages())
                .extracting(Figure::name)
                .contains("decode", "load", "witness", "wait", "quotient", "sums", "verify")
                .contains("queued", "upload", "card copy-wait", "card disk-wait");
        assertThat(sustained.spans())
                .filteredOn(span -> span.stage().equals("quotient"))
                .hasSize(2);
        Run summary = runs().getLast();
        assertThat(value(summary, "PoRep reloads after a WindowPoSt")).isZero();
        assertThat(value(summary, "WinningPoSt, jobs")).isGreaterThanOrEqualTo(3);
        assertThat(value(runs().get(5), "latency")).isEqualTo(value(summary, "WinningPoSt, most"));
        assertThat(value(summary, "resident memory, most")).isPositive();
        assertThat(summary.notes()).containsEntry("resident memory of", "the daemon at --addr");
        try (Stream<Path> files = Files.list(kept)) {
            assertThat(files.filter(file -> file.toString().endsWith(".proof")))
                    .hasSize(5 + (int) value(summary, "WinningPoSt, jobs"));
        }
    }

    @Test
    void aReloadIsCounted() throws IOException {
        long keyBytes = 1 << 30;
        card.memory(keyBytes, new Footprint(keyBytes, 0), false);
        try (Daemon daemon = start(Map.of("daemon.listen", "127.0.0.1:0"))) {
            provider("porep-2k", "wpost-2k", "-n", 1, "--addr", daemon.address())
                    .succeeded();
        }
        assertThat(value(runs().getLast(), "PoRep reloads after a WindowPoSt")).isEqualTo(1);
    }

    @Test
    void aStepThatFailsIsShownAsFailedAndStopsNoOther() throws IOException {
        try (Daemon daemon = start(Map.of("daemon.listen", "127.0.0.1:0"))) {
            daemon.awaitReady();
            // The prepared key fails, and then the plain one.
            card.failLoad(new ParameterException("a point is damaged"));
            card.failLoad(new ParameterException("a point is damaged"));
            provider("snap-2k", "wpost-2k", "--addr", daemon.address()).failed(1, "a point is damaged");
        }
        assertThat(runs().getFirst().failure()).contains("a point is damaged");
        assertThat(runs().get(1).failure()).isNull();
        assertThat(runs().getLast().failure()).isEqualTo("1 of the steps failed");
    }

    @Test
    void aServedDaemonThatIsKilledFailsTheBench() throws IOException {
        provider("wpost-2k", "--addr", "unix://" + directory.resolve("sock"), "--serve", "kill -9 $$")
                .failed(1, "status 137", "memory limit");
        assertThat(runs()).singleElement().extracting(Run::failure).asString().contains("status 137");
    }

    @Test
    void anotherDaemonIsNotMeasuredInPlaceOfTheServedOne() throws IOException {
        try (Daemon daemon = start(Map.of("daemon.listen", "127.0.0.1:0"))) {
            provider("wpost-2k", "--addr", daemon.address(), "--serve", "true").failed(1, "already answers");
        }
        provider("wpost-2k", "--serve", "true").failed(2, "--serve needs --addr");
    }
}
