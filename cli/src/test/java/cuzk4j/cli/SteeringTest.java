package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.control.v1.ControlGrpc;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.GetDaemonStatusRequest;
import cuzk.control.v1.JobList;
import cuzk.control.v1.ListJobsRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.protocol.RequestFiles;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steering commands, against a daemon that they find through its configuration file. */
class SteeringTest {
    private static final String HOSTILE_ID = "wdpost-1000-0-[1 2]\n\033[2J";

    private final FakeCard card = new FakeCard(0);

    @TempDir
    Path directory;

    private Path file;
    private Daemon daemon;
    private DaemonClient curio;

    @BeforeEach
    void start() throws IOException {
        startWith(List.of(card.spec()));
    }

    private void startWith(List<CardSpec> cards) throws IOException {
        file = directory.resolve("cuzk.toml");
        configure("");
        Config config = Config.load(file, Map.of());
        daemon = Daemon.start(
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false), cards, ParameterStore.seeded(directory, 1)));
        daemon.awaitReady();
        curio = DaemonClient.connect(daemon.address().toString());
    }

    @AfterEach
    void stop() {
        card.release();
        curio.close();
        daemon.close();
    }

    @Test
    void aPauseHoldsSealingButNotPost() throws IOException {
        assertThat(run("pause", "--release").succeeded()).contains("sealing is paused", "given back");
        CompletableFuture<AwaitProofResponse> snap = submit("snap-2k", "snap-1000-1");
        assertThat(submit("wpost-2k", "post").join().getStatus()).isEqualTo(AwaitProofResponse.Status.COMPLETED);
        await(now -> now.jobs().stream().anyMatch(job -> job.waitingFor() == Snapshot.Wait.PAUSE));

        assertThat(run("status").succeeded()).contains("Sealing is paused", "cuzk4j resume");
        assertThat(json("status").get("paused").booleanValue()).isTrue();
        assertThat(run("jobs").succeeded())
                .containsPattern("snap-1000-1 +snap-update +f01000 +1 +waiting .*paus")
                .containsPattern("post +window-post +f01000 +- +completed .* ago");
        assertThat(run("jobs", "--sector", 1).succeeded())
                .contains("snap-1000-1")
                .doesNotContain("window-post");
        assertThat(snap).isNotDone();

        assertThat(run("resume").succeeded()).isEqualTo("sealing goes on\n");
        assertThat(snap.join().getStatus()).isEqualTo(AwaitProofResponse.Status.COMPLETED);
        assertThat(run("resume").succeeded()).isEqualTo("sealing was not paused\n");
    }

    @Test
    @Tag("slow")
    void aSectorIsCancelledByAnyOfItsNames() throws IOException {
        run("pause").succeeded();
        for (List<String> name :
                List.of(List.of("job"), List.of("s-t01000-1"), List.of("--miner", "f01000", "--sector", "1"))) {
            CompletableFuture<AwaitProofResponse> snap = submit("snap-2k", "job");
            await(now -> !now.jobs().isEmpty());
            run("cancel", "--miner", 1001, "--sector", 1).failed(1, "no unfinished job proves sector 1 of f01001");
            assertThat(run("cancel", name.toArray()).succeeded()).startsWith("cancelled job");
            assertThat(snap.join().getStatus()).isEqualTo(AwaitProofResponse.Status.CANCELLED);
        }
        run("cancel", "job").failed(1, "no unfinished job is named 'job'");
        run("cancel", "--sector", 1).failed(2, "both --miner and --sector");
    }

    @Test
    void aFailureIsShownWithItsReason() throws IOException {
        SubmitProofRequest cut = RequestFiles.read(Cli.request("wpost-2k")).toBuilder()
                .setRequestId("bad")
                .clearRandomness()
                .build();
        String reason = curio.prove(cut).getErrorMessage();
        assertThat(reason).contains("randomness");
        assertThat(run("jobs").succeeded()).contains("failed", reason);
        assertThat(run("status").succeeded()).contains("0 completed, 1 failed", "The last failures", reason);
        JsonNode jobs = json("jobs");
        assertThat(jobs.get("unfinished")).isEmpty();
        assertThat(jobs.at("/recent/0/failure").textValue()).isEqualTo(reason);
    }

    @Test
    @Tag("slow")
    void jobsAreSearchedAndAddedUpInTheDaemon() throws IOException {
        SubmitProofRequest good = RequestFiles.read(Cli.request("wpost-2k"));
        curio.prove(good.toBuilder().setRequestId("good").build());
        curio.prove(good.toBuilder().setRequestId("again").build());
        curio.prove(good.toBuilder().setRequestId("bad").clearRandomness().build());

        assertThat(run("jobs", "Randomness", "wpost").succeeded())
                .hasLineCount(2)
                .contains("bad ");
        assertThat(run("jobs", "--state", "completed,interrupted", "--since", "1h")
                        .succeeded())
                .hasLineCount(2)
                .contains("good ", "joined by again");
        assertThat(run("jobs", "--since", "0s").succeeded()).hasLineCount(1);
        assertThat(run("jobs", "--summary").succeeded()).containsPattern("f0\\d+ +window-post +2 +1 +1 +\\d+ s");
        assertThat(run("status").succeeded()).containsPattern("0 sectors in the last \\d+ (s|min)");
        run("jobs", "--state", "done").failed(2, "interrupted");
        run("jobs", "1-99999").failed(1, "at most 10000 numbers");
    }

    @Test
    void aCallersIdStaysText() throws IOException {
        card.hold(Lane.BULK);
        CompletableFuture<AwaitProofResponse> post = submit("wpost-2k", HOSTILE_ID);
        await(now -> now.cards().getFirst().current() != null);
        assertThat(run("jobs").succeeded()).hasLineCount(2).contains("running").doesNotContain("\033");
        assertThat(run("status").succeeded()).contains("window-post wdpost").doesNotContain("\033");
        assertThat(json("jobs").at("/unfinished/0/job_id").textValue()).isEqualTo(HOSTILE_ID);
        assertThat(run("cancel", HOSTILE_ID).succeeded()).hasLineCount(1);
        assertThat(post.join().getStatus()).isEqualTo(AwaitProofResponse.Status.CANCELLED);
    }

    @Test
    void parametersAreLoadedAndEvicted() {
        assertThat(run("preload", "window-post-2KiB").succeeded()).startsWith("wpost-2k is loaded");
        assertThat(run("preload", "wpost-2k").succeeded()).contains("already");
        assertThat(run("status").succeeded()).containsPattern("wpost-2k +loaded +0 +\\w+ +1.00 MiB");
        assertThat(run("evict", "wpost-2k").succeeded()).containsPattern("evicted, which frees [\\d.]+ MiB");
        assertThat(card.deviceBytes()).isZero();
        assertThat(run("evict", "wpost-2k").succeeded()).isEqualTo("wpost-2k was not loaded\n");
    }

    @Test
    @Tag("slow")
    void aCardThatWasTakenOutReturns() throws IOException {
        stop();
        startWith(List.of(card.spec(), new FakeCard(1).spec()));
        assertThat(run("enable", 0).succeeded()).contains("already");
        run("enable", 7).failed(1, "7");
        run("enable", "H100").failed(2, "its number");
        card.failLoad(new DeviceException("fell off the bus", true));
        run("preload", "wpost-2k");
        await(now -> now.cards().getFirst().state() == Snapshot.CardState.OUT);
        assertThat(run("status").succeeded()).contains("TAKEN OUT", "fell off the bus", "cuzk4j enable 0");
        Cli doctor = Cli.run("doctor", "--addr", daemon.address(), "--test-params", "--seed", 1, "--params", directory);
        assertThat(doctor.status()).isOne();
        assertThat(doctor.out()).contains("fell off the bus", "cuzk4j enable 0");

        assertThat(run("enable", 0).succeeded()).contains("passed its test");
        assertThat(run("status").succeeded()).doesNotContain("TAKEN OUT");
    }

    @Test
    @Tag("slow")
    void aCardIsKnownByTheDriversNumberAndItsAddress() throws IOException {
        CardId third = new CardId(2, "0000:3b:00.0", "GPU-8f6c1d2e-0a4b-7c3d-9e5f-1a2b3c4d5e6f");
        CardSpec gone = new CardSpec(
                CardId.parse("af:00.0"),
                _ -> {
                    throw new DeviceException("it is not there", "Reboot the host.");
                },
                card.spec().kinds());
        stop();
        startWith(List.of(new CardSpec(third, card.spec().open(), gone.kinds()), gone, new FakeCard(1).spec()));
        run("preload", "wpost-2k").succeeded();
        assertThat(run("status").succeeded())
                .containsPattern("Card 0000:af:00.0 is out of service.*\n +it is not there\n +Reboot the host.")
                .containsPattern("wpost-2k +loaded +2 \\(0000:3b:00.0\\)");
        assertThat(json("status").at("/cards/0/uuid").textValue()).isEqualTo(third.uuid());
        assertThat(run("status", "--metrics").succeeded())
                .containsPattern("cuzk_card_info.card=.0.,.*pci_address=.0000:3b:00.0.");
        for (String name : List.of("2", "0", "00000000:3B:00.0", third.uuid())) {
            assertThat(run("enable", name).succeeded()).startsWith("card 2 (0000:3b:00.0) was in service");
        }
        run("enable", "0000:af:00.0").failed(1, "card 0000:af:00.0 stays out: it is not there. Reboot the host.");
        run("enable", "0000:3c:00.0").failed(1, "the daemon has [2 (0000:3b:00.0), 0000:af:00.0, 1]");

        run("evict", "wpost-2k").succeeded();
        card.failLoad(new DeviceException("an illegal address", true));
        run("preload", "wpost-2k");
        await(now -> now.cards().getFirst().state() == Snapshot.CardState.OUT);
        assertThat(run("status").succeeded())
                .contains("Card 2 (0000:3b:00.0) is out of service", "cuzk4j enable 0000:3b:00.0");
    }

    @Test
    void aReloadSaysWhatTookEffect() throws IOException {
        assertThat(run("reload").succeeded()).containsPattern("changed +nothing");
        configure("[scheduler]\nmax_batch_size = 3\n[synthesis]\nthreads = 1\n");
        assertThat(run("reload").succeeded())
                .containsPattern("took effect +scheduler.max_batch_size")
                .containsPattern("needs a restart +synthesis.threads");

        configure("[scheduler]\nmax_batch_size = \"many\"\n");
        run("reload").failed(1, "cuzk.toml:4", "The daemon was not called");
        Cli.run("reload", "--addr", daemon.address()).failed(1, "cuzk.toml:4");
        assertThat(daemon.engine().config().get(Setting.MAX_BATCH_SIZE)).isEqualTo(3);
        assertThat(Cli.run("status", "--addr", daemon.address()).succeeded())
                .contains("The last reload changed nothing");
    }

    @Test
    void aDaemonThatLacksACallOrAPartOfItsAnswerIsCalledOlder() throws IOException {
        Server older = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
                .addService(new ControlGrpc.ControlImplBase() {
                    @Override
                    public void getDaemonStatus(GetDaemonStatusRequest request, StreamObserver<DaemonStatus> answer) {
                        answer.onNext(DaemonStatus.newBuilder()
                                .setPhase(DaemonStatus.Phase.SERVING)
                                .build());
                        answer.onCompleted();
                    }

                    @Override
                    public void listJobs(ListJobsRequest request, StreamObserver<JobList> answer) {
                        answer.onNext(JobList.getDefaultInstance());
                        answer.onCompleted();
                    }
                })
                .build()
                .start();
        try {
            String address = "127.0.0.1:" + older.getPort();
            Cli.run("status", "--addr", address).failed(1, "older");
            Cli.run("jobs", "--sector", 1, "--addr", address).failed(1, "older");
            Cli.run("pause", "--addr", address).failed(1, "older");
        } finally {
            older.shutdownNow();
        }
    }

    private void configure(String more) throws IOException {
        Files.writeString(file, "[daemon]\nlisten = \"unix://" + directory.resolve("sock") + "\"\n" + more);
    }

    private Cli run(String command, Object... arguments) {
        return Cli.run(Stream.concat(Stream.of(command, "-c", file), Stream.of(arguments))
                .toArray());
    }

    private JsonNode json(String command) throws IOException {
        return new ObjectMapper().readTree(run(command, "--json").succeeded());
    }

    private CompletableFuture<AwaitProofResponse> submit(String request, String id) throws IOException {
        return curio.proveAsync(RequestFiles.read(Cli.request(request)).toBuilder()
                .setRequestId(id)
                .build());
    }

    private void await(Predicate<Snapshot> condition) {
        Story.until(() -> condition.test(daemon.engine().snapshot()));
    }
}
