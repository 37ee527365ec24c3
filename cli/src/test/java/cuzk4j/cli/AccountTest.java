package cuzk4j.cli;

import static cuzk.v1.AwaitProofResponse.Status.COMPLETED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.google.protobuf.ByteString;
import cuzk.control.v1.ProblemReport;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeParameters;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.math.Workers;
import cuzk4j.server.config.Config;
import cuzk4j.server.log.Logging;
import cuzk4j.server.wire.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Puts a daemon into each state, and holds all that reports on it to the same story. See {@link Story}. */
@Tag("slow")
class AccountTest {
    private static final CircuitId SNAP = CircuitId.parse("snap-2k");
    private static final CircuitId WINDOW = CircuitId.parse("wpost-2k");
    private static final CircuitId WINNING = CircuitId.parse("winning-2k");
    private static final Set<ProofKind> KINDS = Set.of(SNAP.kind(), WINDOW.kind(), WINNING.kind());
    private static final String POSTS = "wpost-2k winning-2k";
    private static final String ALL = "snap-2k " + POSTS;

    private final FakeCard card = new FakeCard(0);
    private final Map<CircuitId, Path> files = new HashMap<>();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            log.add(event.getLevel() + " " + event.getFormattedMessage());
        }
    };

    @TempDir
    Path directory;

    private @Nullable Story running;

    @BeforeEach
    void writeParameters() {
        Stream.of(SNAP, WINDOW, WINNING).forEach(id -> files.put(id, FakeParameters.write(directory, id)));
    }

    @AfterEach
    void stop() {
        card.release();
        root.detachAppender(appender);
        if (running != null) {
            running.close();
        }
    }

    private Story start(String settings, CardSpec... cards) throws IOException {
        Config config = Config.load(configure(settings), Map.of());
        running = new Story(config, List.of(cards), ParameterStore.testFiles(List.of(directory)));
        return running;
    }

    private Story ready(String settings) throws IOException {
        Story story = start(settings, card.spec(KINDS));
        story.daemon.awaitReady();
        return story;
    }

    private Path configure(String more) throws IOException {
        return Files.writeString(
                directory.resolve("cuzk.toml"),
                "memory.total_budget = '16GiB'\ndaemon.listen = '127.0.0.1:0'\ndaemon.status_listen = '127.0.0.1:0'\n"
                        + more);
    }

    /** A command sets the log up anew, so call this after the last one. */
    private void recordLog() {
        Logging.configure("info");
        appender.start();
        root.addAppender(appender);
    }

    @Test
    void startingServingPausedDrainedAndStopping() throws Exception {
        card.freeze();
        Story story = start("", card.spec(KINDS));
        story.is("starting", "");
        card.release();
        story.is("serving", ALL);

        story.client.pause(false);
        story.is("paused", POSTS, "warning: Sealing is paused");
        story.client.resume();
        story.is("serving", ALL);

        story.time.skipWhile(() -> assertThat(story.run("drain").succeeded()).contains("is drained"));
        story.is("draining", "", "warning: The daemon is being drained");
        assertThat(story.run("resume").succeeded()).contains("goes on");
        story.is("serving", ALL);

        var _ = story.daemon.engine().drain();
        story.is("draining", "");
    }

    @Test
    void theOnlyCardWaitsForMemoryAtTheStart() throws Exception {
        card.crowd(true);
        Story story = ready("");
        story.is(
                "unavailable", "", "critical: Nothing can be served", "critical: Work is waiting for memory on card 0");
        card.crowd(false);
        story.is("serving", ALL);
    }

    @Test
    void theCardOfOneKindWaitsForMemoryAtTheStart() throws Exception {
        card.crowd(true);
        Story story =
                start("", card.spec(Set.of(SNAP.kind())), new FakeCard(1).spec(Set.of(WINDOW.kind(), WINNING.kind())));
        story.is("serving", POSTS, "critical: Work is waiting for memory on card 0");
    }

    @Test
    void aCardIsOut() throws Exception {
        Story story = start("", card.spec(KINDS), new FakeCard(1).spec(KINDS));
        story.daemon.awaitReady();
        card.failLoad(new DeviceException("fell off the bus", true));
        var _ = story.daemon.engine().preload(WINDOW);
        story.is("serving", ALL, "critical: Card 0 is out of service");
        story.problemsSay("fell off the bus", "cuzk4j enable 0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileIsDeletedOrCut(boolean deleted) throws Exception {
        Story story = ready("");
        for (CircuitId id : List.of(SNAP, WINNING)) {
            Path file = Objects.requireNonNull(files.get(id));
            Files.delete(file);
            if (!deleted) {
                Files.writeString(file, "cut");
            }
        }
        story.is(
                "serving",
                POSTS,
                "critical: snap-2k cannot be served",
                "critical: winning-2k is served only until its key is unloaded");
        story.problemsSay(SNAP.fileStem(), WINNING.fileStem());

        for (ProblemReport problem : story.client.account().getProblemsList()) {
            String command = problem.getRemedy().replaceFirst(".*: cuzk4j ", "");
            assertThat(command).isEqualTo("setup " + problem.getCircuit() + " --params " + directory);
        }
        writeParameters();
        story.is("serving", ALL);
    }

    @Test
    void whenAllFilesVanishTheSizeThatWasServedIsNamed() throws Exception {
        Story story = start("", card.spec(Set.of(SNAP.kind())));
        story.is("serving", "snap-2k");
        for (Path file : files.values()) {
            Files.delete(file);
        }
        story.is("unavailable", "", "critical: Nothing can be served", "critical: snap-2k cannot be served");
    }

    @Test
    void aReloadFails() throws Exception {
        Story story = ready("");
        configure("scheduler.max_batch_size = 'many'");
        assertThatThrownBy(story.client::reload).hasMessageContaining("max_batch_size");
        story.is("serving", ALL, "critical: The last reload changed nothing");
        configure("synthesis.threads = 1");
        story.client.reload();
        story.is("serving", ALL, "warning: Changed keys wait for a restart");
    }

    @Test
    void aCancelledPostIsAProblemUntilItsRetryIsProved() throws Exception {
        Story story = ready("");
        recordLog();
        card.hold(Lane.BULK);
        var answer = story.client.proveAsync(sample(WINDOW, 1));
        Story.until(() -> story.client.cancel("wpost-1"));
        answer.join();
        Story.until(() -> log.contains("WARN job wpost-1 (wpost-2k) was cancelled on request")
                || log.contains("WARN job wpost-1 (wpost) was cancelled on request"));
        story.is("serving", ALL, "critical: A window-post job was cancelled in the last 30 min");
        story.ended("wpost-1 cancelled");

        card.release();
        assertThat(story.client.prove(sample(WINDOW, 1)).getStatus()).isEqualTo(COMPLETED);
        story.is("serving", ALL);
        story.ended("wpost-1 completed", "wpost-1 cancelled");
    }

    @Test
    void aFullQueueRefusesAndNothingFails() throws Exception {
        Story story = ready("scheduler.max_queued_jobs = 1");
        recordLog();
        card.hold(Lane.BULK);
        var _ = story.client.proveAsync(sample(WINDOW, 1));
        var _ = story.client.proveAsync(sample(WINDOW, 2));
        Story.until(() -> story.client.jobs().getUnfinishedCount() == 2);
        story.client.attempt(sample(SNAP, 3)).join();
        story.client.attempt(sample(WINDOW, 4)).join();

        Story.until(() -> log.stream()
                .anyMatch(line -> line.startsWith("WARN job wpost-4 (wpost) was refused: the queue is full")));
        story.is(
                "serving",
                ALL,
                "critical: A window-post job was refused in the last 30 min",
                "warning: A snap-update job was refused in the last 30 min");
        story.ended("wpost-4 refused", "snap-3 refused");
    }

    @Test
    void aSectorThatFindsTheQueuesMemoryFullIsRefusedToo() throws Exception {
        Story story = ready("memory.queue_budget = '1KiB'");
        card.hold(Lane.BULK);
        var _ = story.client.proveAsync(sample(SNAP, 1));
        Story.until(() -> story.client.jobs().getUnfinishedCount() == 1);
        story.client.attempt(sample(SNAP, 2)).join();

        story.ended("snap-2 refused");
    }

    @Test
    void aKindThatNoCardServesIsRefused() throws Exception {
        Story story = ready("");
        story.client.attempt(sample(CircuitId.parse("porep-2k"), 1)).join();

        story.is("serving", ALL, "warning: A porep-c2 job was refused in the last 30 min");
        story.ended("porep-1 refused");
    }

    @Test
    void anUploadThatNeverBecomesAJobIsRefused() throws Exception {
        Story story = ready("");
        List<ByteString> countless = Collections.nCopies(70_000, ByteString.EMPTY);
        story.client
                .attempt(sample(WINDOW, 1).toBuilder()
                        .addAllVanillaProofs(countless)
                        .build())
                .join();

        story.is("serving", ALL, "critical: A window-post job was refused in the last 30 min");
        story.ended("wpost-1 refused");

        story.client.prove(sample(WINDOW, 1));
        story.is("serving", ALL);
    }

    @Test
    void everyFailedPartitionShowsItsSectorsWhateverFailsAfterIt() throws Exception {
        Story story = ready("");
        for (int sector : List.of(7001, 7001, 7002)) {
            byte[] proof = sample(WINDOW, sector).getVanillaProofs(0).toByteArray();
            proof[proof.length - 1] ^= 1;
            story.client.prove(sample(WINDOW, sector).toBuilder()
                    .setVanillaProofs(0, ByteString.copyFrom(proof))
                    .build());
        }
        SubmitProofRequest empty =
                sample(SNAP, 1).toBuilder().clearVanillaProofs().build();
        for (int sector = 1; sector <= 1100; sector++) {
            story.client.prove(empty.toBuilder()
                    .setRequestId("snap-" + sector)
                    .setSectorNumber(sector)
                    .build());
        }

        String post = "critical: A window-post job failed in the last 30 min";
        story.is("serving", ALL, post, post, "warning: A snap-update job failed in the last 30 min");
        story.problemsSay("damaged sectors: 7001", "damaged sectors: 7002");
        assertThat(story.run("jobs", "--sector", 1).succeeded()).hasLineCount(2).containsPattern("snap-1 .* failed");
        assertThat(story.run("jobs", "--sector", 7002).succeeded())
                .hasLineCount(2)
                .contains("wpost-7002");
        assertThat(story.run("jobs").err()).contains("1083 older ones");
    }

    @Test
    void aFailedPartitionIsAProblemUntilItIsProvedWithoutItsDamagedSector() throws Exception {
        Story story = ready("");
        SubmitProofRequest both = Messages.toMessage(Samples.request(
                WINDOW.kind(), WINDOW.defaultRegisteredProof(), new SampleOptions(2, 1000, 41, 1), Workers.SERIAL));
        byte[] damaged = both.getVanillaProofs(1).toByteArray();
        damaged[damaged.length - 1] ^= 1;
        long before = Instant.now().getEpochSecond();
        story.client.prove(both.toBuilder()
                .setVanillaProofs(1, ByteString.copyFrom(damaged))
                .build());

        String failed = "critical: A window-post job failed in the last 30 min";
        story.is("serving", ALL, failed);
        ProblemReport problem = story.client.account().getProblems(0);
        assertThat(problem.getSince()).isBetween(before - 1, Instant.now().getEpochSecond());
        assertThat(problem.getDamagedSectorsList()).containsExactly(42L);
        story.problemsSay("s-t01000-NUMBER");
        assertThat(story.run("status").succeeded()).containsPattern("min, miner f01000, since \\d{4}-\\d\\d-\\d\\d ");

        // Curio gives another partition of the deadline the same id, index and randomness.
        SubmitProofRequest neighbour = Messages.toMessage(Samples.request(
                WINDOW.kind(), WINDOW.defaultRegisteredProof(), new SampleOptions(2, 1000, 43, 1), Workers.SERIAL));
        assertThat(neighbour.getRandomness()).isEqualTo(both.getRandomness());
        assertThat(story.client.prove(neighbour).getStatus()).isEqualTo(COMPLETED);
        story.is("serving", ALL, failed);

        story.client.prove(both.toBuilder()
                .clearVanillaProofs()
                .addVanillaProofs(both.getVanillaProofs(0))
                .build());
        story.is("serving", ALL);
    }

    @Test
    void aSectorsFailureEndsWithItsCorrectedRequestAndNotWithAnotherMiners() throws Exception {
        Story story = ready("");
        SubmitProofRequest right = sample(SNAP, 1);
        story.client.prove(right.toBuilder().clearVanillaProofs().build());
        story.client.prove(
                right.toBuilder().clearVanillaProofs().setMinerId(2000).build());
        String failed = "warning: A snap-update job failed in the last 30 min";
        story.is("serving", ALL, failed, failed);

        story.client.prove(right);
        story.is("serving", ALL, failed);
        assertThat(story.client.account().getProblems(0).getMinerId()).isEqualTo(2000);
    }

    private static SubmitProofRequest sample(CircuitId id, int sector) {
        SampleOptions options = new SampleOptions(1, 1000, sector, sector);
        return Messages.toMessage(Samples.request(id.kind(), id.defaultRegisteredProof(), options, Workers.SERIAL))
                .toBuilder()
                .setRequestId(id.kind().id() + "-" + sector)
                .build();
    }
}
