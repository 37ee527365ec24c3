package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.protocol.RequestFiles;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that take {@code --addr} several times. */
@Tag("slow")
class SeveralHostsTest {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final Executor BACKGROUND = Thread.ofPlatform()::start;

    @TempDir
    Path directory;

    private Daemon first;
    private Daemon second;

    @BeforeEach
    void start() throws IOException {
        first = start("one");
        second = start("two");
    }

    private Daemon start(String name) throws IOException {
        Path file = Files.writeString(directory.resolve(name + ".toml"), "");
        Config config = Config.load(file, Map.of("daemon.listen", "unix://" + directory.resolve(name)));
        Daemon daemon = Daemon.start(
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false),
                        List.of(new FakeCard(0).spec()),
                        ParameterStore.seeded(directory, 1)));
        daemon.awaitReady();
        return daemon;
    }

    @AfterEach
    void stop() {
        first.close();
        second.close();
    }

    @Test
    void everyLineNamesItsHost() throws IOException {
        Cli.run("pause", "--addr", second.address()).succeeded();
        String status = onBoth("status").succeeded();
        assertThat(status.lines()).allMatch(line -> line.matches("unix://\\S+/(one|two)( .*)?"));
        assertThat(status).containsPattern("/two +WARNING +Sealing is paused").doesNotContainPattern("/one +WARNING");

        assertThat(onBoth("pause", "--addr", first.address()).succeeded().lines())
                .containsExactlyInAnyOrder(
                        first.address() + "  sealing is paused; PoSt goes on",
                        second.address() + "  sealing was paused already; PoSt goes on");
        assertThat(onBoth("resume").succeeded()).contains("/one  sealing goes on", "/two  sealing goes on");

        Files.writeString(directory.resolve("one.toml"), "scheduler.max_batch_size = 'many'\ngpus.headroom = true");
        Files.writeString(directory.resolve("two.toml"), "scheduler.max_batch_size = 3");
        Cli reload = onBoth("reload");
        reload.failed(1, "it failed on " + first.address() + "\n");
        assertThat(reload.out())
                .containsPattern("/one  FAILED: .*one.toml:1.*\n\\S+/one  .*one.toml:2")
                .containsPattern("/two  took effect +scheduler.max_batch_size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"status", "pause", "resume", "reload"})
    void hostsThatAreGoneOrTooOldHideNoOther(String command) throws IOException {
        Server older = NettyServerBuilder.forAddress(new InetSocketAddress(LOOPBACK, 0))
                .build()
                .start();
        try {
            String old = "127.0.0.1:" + older.getPort();
            String gone = "unix://" + directory.resolve("gone");
            Cli run = onBoth(command, "--addr", gone, "--addr", old);
            run.failed(1, "it failed on " + gone + ", " + old + "\n");
            assertThat(run.out())
                    .containsPattern("/gone +FAILED: .*no such socket")
                    .containsPattern(old + " +FAILED: .*older")
                    .contains(first.address() + " ", second.address() + " ");
        } finally {
            older.shutdownNow();
        }
    }

    @Test
    void aHostThatHangsHoldsUpNoOther() throws IOException {
        StringWriter out = new StringWriter();
        CompletableFuture<Integer> pause;
        try (ServerSocket frozen = new ServerSocket(0, 5, LOOPBACK)) {
            String address = "127.0.0.1:" + frozen.getLocalPort();
            Cli.run("drain", "--addr", address, "--timeout", "100ms").failed(1, address + " in time");

            String[] words = {
                "pause", "--timeout", "1h", "-a", address, "-a", first.address().toString()
            };
            PrintWriter both = new PrintWriter(out);
            pause = CompletableFuture.supplyAsync(() -> Main.run(both, both, words), BACKGROUND);
            Story.until(() -> out.toString().contains("sealing is paused"));
            assertThat(pause).isNotDone();
        }
        assertThat(pause.join()).isOne();
        assertThat(out.toString()).containsPattern("127.0.0.1:\\d+ +FAILED: no answer");
    }

    @Test
    void allHostsDrainAtOnceAndEachEndsOnItsOwn() {
        CompletableFuture<Cli> drain = CompletableFuture.supplyAsync(() -> onBoth("drain"), BACKGROUND);
        Story.until(() -> Stream.of(first, second)
                .allMatch(daemon -> daemon.engine().snapshot().pause() == Pause.DRAINING));
        first.engine().resume();
        drain.join().failed(1, "it failed on " + first.address() + "\n");
        assertThat(drain.join().out())
                .containsPattern("/one  FAILED: .*ended by a resume")
                .contains("/two  the daemon is drained");
    }

    @Test
    void jsonHasAnEntryForEachHost() throws IOException {
        Cli.run("pause", "--addr", second.address()).succeeded();
        Cli status = onBoth("status", "--json", "--addr", directory.resolve("gone"));
        status.failed(1, "gone");
        JsonNode hosts = json(status).get("hosts");
        assertThat(hosts.get(0).fieldNames()).toIterable().containsExactly("host", "error");
        assertThat(hosts.at("/1/host").textValue()).isEqualTo(first.address().toString());
        assertThat(hosts.at("/1/health").textValue()).isEqualTo("HEALTH_SERVING");
        assertThat(hosts.at("/2/health").textValue()).isEqualTo("HEALTH_PAUSED");
    }

    @Test
    void jobsShareOneLimitAndOneSummary() throws IOException {
        SubmitProofRequest bad = RequestFiles.read(Cli.request("wpost-2k")).toBuilder()
                .clearRandomness()
                .build();
        try (DaemonClient one = DaemonClient.connect(first.address().toString());
                DaemonClient two = DaemonClient.connect(second.address().toString())) {
            for (int job = 0; job < 24; job++) {
                (job % 2 == 0 ? one : two)
                        .prove(bad.toBuilder().setRequestId("job-" + job).build());
            }
        }
        Cli jobs = onBoth("jobs", "--addr", directory.resolve("gone"));
        jobs.failed(1, "and 4 older ones", "gone");
        assertThat(jobs.out())
                .startsWith("HOST ")
                .hasLineCount(22)
                .containsPattern("/one +job-22 +window-post")
                .containsPattern("/two +job-23 +window-post")
                .containsPattern("/gone +FAILED: ");
        assertThat(onBoth("jobs", "--all").succeeded()).hasLineCount(25);
        assertThat(onBoth("jobs", "--summary").succeeded()).hasLineCount(2).containsPattern("window-post +24 +0 +24 ");
        assertThat(json(onBoth("jobs", "--json")).at("/hosts/1/recent/0/job_id").textValue())
                .isEqualTo("job-23");
    }

    @Test
    void whatConcernsOneDaemonRefusesSeveral() {
        onBoth("status", "--metrics").failed(2, "--addr once");
        Cli.run("enable", 0, "-a", first.address(), "-a", second.address()).failed(2, "--addr once");
        onBoth("status", "--tls-ca", "ca.pem").failed(2, "go together");
    }

    private static JsonNode json(Cli run) throws IOException {
        return new ObjectMapper().readTree(run.out());
    }

    private Cli onBoth(Object... words) {
        Stream<Object> both = Stream.of("--addr", first.address(), "--addr", second.address(), "--timeout", "1m");
        return Cli.run(Stream.concat(Stream.of(words), both).toArray());
    }
}
