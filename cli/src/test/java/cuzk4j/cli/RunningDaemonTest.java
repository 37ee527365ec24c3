package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.bench.report.Report;
import cuzk4j.bench.report.Run;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands with {@code --addr}, against a daemon whose fake card makes real proofs in no time. */
@Tag("slow")
class RunningDaemonTest {
    private static final long SEED = 1;

    private final FakeCard card = new FakeCard(0);

    @TempDir
    Path directory;

    @Test
    void oneRequestIsNewWorkEveryTime() throws IOException {
        try (Daemon daemon = start()) {
            for (int run = 0; run < 2; run++) {
                send(daemon, "bench", Cli.request("wpost-2k"), Cli.request("snap-2k"), "-n", 2, "--warmup", 0)
                        .succeeded();
            }
            for (ProofKind kind : List.of(ProofKind.WINDOW_POST, ProofKind.SNAP)) {
                assertThat(counts(daemon, kind).completed()).isEqualTo(4);
                assertThat(counts(daemon, kind).joined()).isZero();
            }
        }
    }

    @Test
    void benchNeedsNoRightToSteer() throws IOException {
        try (Daemon daemon = start();
                ProvingOnlyProxy proxy = new ProvingOnlyProxy(daemon.address().toString())) {
            String out = send(proxy.address(), "bench", "wpost-2k", "-n", 2, "--warmup", 0)
                    .succeeded();
            assertThat(out).contains(Run.SUSTAINED).doesNotContain("card busy", "retries");
            assertThat(counts(daemon, ProofKind.WINDOW_POST).completed()).isEqualTo(2);
        }
    }

    @Test
    void aFloodIsCancelledOnceThePostsAreMeasured() throws IOException {
        try (Daemon daemon = start()) {
            send(daemon, "bench", "wpost-2k", "-n", 1, "--warmup", 0).succeeded();
            card.hold(Lane.BULK);
            String out = send(
                            daemon,
                            "bench",
                            "mixed",
                            "winning-2k",
                            "--under",
                            "wpost-2k",
                            "-j",
                            3,
                            "-n",
                            2,
                            "--interval",
                            0)
                    .succeeded();
            card.release();
            assertThat(out).contains("winning-2k under wpost-2k", "latency, most");
            assertThat(counts(daemon, ProofKind.WINDOW_POST).cancelled()).isEqualTo(3);
            Story.until(() -> daemon.engine().snapshot().jobs().isEmpty());
        }
    }

    @Test
    void aSoakAccountsForEveryJob() throws IOException {
        Path json = directory.resolve("soak.json");
        try (Daemon daemon = start()) {
            send(daemon, "bench", "soak", "wpost-2k", "winning-2k", "-n", 40, "--warmup", 0, "--json", json)
                    .succeeded();
        }
        Run run = Report.read(json).runs().getFirst();
        assertThat(value(run, "completed and verified") + value(run, "cancelled"))
                .isEqualTo(36);
        assertThat(value(run, "refused as invalid")).isEqualTo(4);
    }

    @Test
    void aSoakFailsOnARetry() throws IOException {
        try (Daemon daemon = start()) {
            card.spoilQuotients(1);
            send(daemon, "bench", "soak", "wpost-2k", "-n", 2, "--warmup", 0).failed(1, "1 partitions were made again");
        }
    }

    @Test
    void doctorJudgesProofsWithItsOwnKey() throws IOException {
        try (Daemon daemon = start()) {
            assertThat(send(daemon, "doctor", "--size", "2k", "--kinds", "wpost", "--prove")
                            .succeeded())
                    .contains("its proof verifies");
            Cli otherKey = Cli.run(
                    "doctor",
                    "--size",
                    "2k",
                    "--kinds",
                    "wpost",
                    "--prove",
                    "--addr",
                    daemon.address(),
                    "--test-params",
                    "--params",
                    Cli.parameters());
            otherKey.failed(1, "1 check failed");
            assertThat(otherKey.out()).contains("partition 0 does not verify");
        }
    }

    private Daemon start() throws IOException {
        Config config = Config.defaults(Map.of("daemon.listen", "127.0.0.1:0"));
        Daemon daemon = Daemon.start(
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false),
                        List.of(card.spec()),
                        ParameterStore.seeded(directory, SEED)));
        daemon.awaitReady();
        return daemon;
    }

    private Cli send(Daemon daemon, Object... arguments) {
        return send(daemon.address().toString(), arguments);
    }

    private Cli send(String address, Object... arguments) {
        Stream<Object> more = Stream.of("--addr", address, "--test-params", "--seed", SEED, "--params", directory);
        return Cli.run(Stream.concat(Stream.of(arguments), more).toArray());
    }

    private static Snapshot.Counts counts(Daemon daemon, ProofKind kind) {
        return Objects.requireNonNull(daemon.engine().snapshot().kinds().get(kind));
    }

    private static double value(Run run, String name) {
        return run.figure(name).orElseThrow().value();
    }
}
