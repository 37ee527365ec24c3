package cuzk4j.engine;

import static cuzk4j.engine.Rig.POREP;
import static cuzk4j.engine.Rig.SNAP;
import static cuzk4j.engine.Rig.WINDOW;
import static cuzk4j.engine.Rig.WINNING;
import static cuzk4j.engine.Rig.config;
import static cuzk4j.engine.Rig.failure;
import static cuzk4j.engine.Rig.sample;
import static cuzk4j.engine.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeCard.Work;
import cuzk4j.engine.fake.FakeParameters;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.Lane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are missing, late, wrong or damaged. */
class ParameterFilesTest {
    @TempDir
    Path directory;

    private final FakeCard card = new FakeCard(0);

    private ParameterStore testFiles() {
        return ParameterStore.testFiles(List.of(directory));
    }

    private ParameterStore official(CircuitId circuit) {
        FakeParameters.write(directory, circuit);
        return ParameterStore.official(List.of(directory), FakeParameters.manifest(directory, circuit));
    }

    @Test
    void winningPostIsWarmBeforeReadyAndTheOtherKindsAreNamed() throws IOException {
        FakeParameters.write(directory, WINNING);
        FakeParameters.write(directory, WINDOW);
        Files.writeString(directory.resolve(POREP.fileStem() + ".params"), "<html>502 Bad Gateway</html>");
        try (Rig rig = Rig.started(config().with(Setting.PRELOAD, List.of(WINDOW, SNAP)), testFiles(), card)) {
            Snapshot snapshot = rig.engine.snapshot();
            assertThat(snapshot.phase()).isEqualTo(Snapshot.Phase.SERVING);
            assertThat(rig.loaded()).containsExactlyInAnyOrder(WINNING, WINDOW);
            assertThat(card.count(Work.QUOTIENT)).isOne();
            assertThat(rig.counts(WINNING).completed()).isZero();
            assertThat(rig.results).isEmpty();
            assertThat(snapshot.unavailable()).containsOnlyKeys(POREP, SNAP);
            snapshot.unavailable()
                    .forEach((circuit, problem) -> assertThat(problem).contains(circuit.fileStem()));

            Failure failure = failure(rig.prove("porep", sample(POREP, 1)));
            assertThat(failure.cause()).isEqualTo(Cause.PARAMETERS);
            assertThat(failure.message()).contains(POREP.fileStem());
            rig.proveSample(WINDOW, 1);
        }
    }

    @Test
    void aFileThatArrivesLaterIsWarmedOnceItsDownloadEnds() throws IOException {
        Path notes = Files.createFile(directory.resolve(WINNING.fileStem() + ".params.aria2"));
        FakeParameters.write(directory, WINNING);
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            assertThat(failure(rig.prove("early", sample(WINNING, 1))).message())
                    .contains("still being downloaded");
            Files.delete(notes);
            rig.time.skipUntil(() -> rig.loaded().contains(WINNING));
            assertThat(rig.engine.snapshot().unavailable()).doesNotContainKey(WINNING);
            rig.proveSample(WINNING, 1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"its own .aria2", "another's .aria2", "another's .part"})
    void sealingWaitsForAFileThatIsOnItsWay(String mark) throws IOException {
        String stem = (mark.startsWith("its own") ? SNAP : POREP).fileStem();
        Path download = Files.createFile(directory.resolve(stem + ".params" + mark.substring(mark.indexOf('.'))));
        ProofRequest request = sample(SNAP, 1);
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            Ticket snap = rig.prove("snap", request);
            until(() -> rig.engine.snapshot().jobs().getFirst().waitingFor() == Snapshot.Wait.CIRCUIT);
            FakeParameters.write(directory, SNAP);
            Files.delete(download);
            rig.time.skipUntil(snap.result()::isDone);
            rig.assertProves(snap, request);
        }
    }

    @Test
    void sealingWaitsForAFileThatIsBeingCopied() throws IOException {
        FakeParameters.write(directory, WINDOW);
        ProofRequest request = sample(SNAP, 1);
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            Files.write(directory.resolve(SNAP.fileStem() + ".params"), new byte[100]);
            rig.time.skipUntil(() ->
                    !rig.engine.snapshot().unavailable().getOrDefault(SNAP, "").contains("is missing"));
            Ticket snap = rig.prove("snap", request);
            until(() -> rig.engine.snapshot().jobs().getFirst().waitingFor() == Snapshot.Wait.CIRCUIT);
            FakeParameters.write(directory, SNAP);
            rig.time.skipUntil(snap.result()::isDone);
            rig.assertProves(snap, request);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLossOfALoadedCircuitsFileIsKnownUnderItsOwnSize(boolean deleted) throws IOException {
        Path file = FakeParameters.write(directory, WINNING);
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            if (deleted) {
                Files.delete(file);
            } else {
                Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100_000));
            }
            rig.time.skipUntil(() ->
                    rig.engine.snapshot().problems().stream().anyMatch(problem -> WINNING.equals(problem.circuit())));

            assertThat(rig.engine.snapshot().problems())
                    .map(Problem::circuit)
                    .containsExactlyInAnyOrder(POREP, SNAP, WINDOW, WINNING);
            assertThat(rig.engine.snapshot().unavailable()).containsOnlyKeys(POREP, SNAP, WINDOW);
            assertThat(Rig.get(rig.prove("winning", sample(WINNING, 1)).result())
                            .failure())
                    .isNull();
        }
    }

    @Test
    void whenAllFilesVanishBeforeAnyIsLoadedTheirSizeIsStillTheOneThatIsMissed() throws IOException {
        Path file = FakeParameters.write(directory, WINDOW);
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            Files.delete(file);
            rig.time.skipUntil(() -> !rig.engine.health().state().proves());
            assertThat(rig.engine.snapshot().unavailable()).containsOnlyKeys(POREP, SNAP, WINDOW, WINNING);
        }
    }

    @Test
    void aDamagedFileIsBlamedByItsDigestAndRefusedUntilItIsRepaired() {
        ParameterStore store = official(WINDOW);
        FakeParameters.damage(directory, WINDOW);
        try (Rig rig = Rig.started(config(), store, card)) {
            assertThat(failure(rig.prove("first", sample(WINDOW, 1))).message())
                    .contains("the parameter file is at fault", WINDOW.fileStem(), "digest");
            long loads = card.count(Work.LOAD);
            assertThat(failure(rig.prove("second", sample(WINDOW, 2))).cause()).isEqualTo(Cause.PARAMETERS);
            assertThat(card.count(Work.LOAD)).isEqualTo(loads);
            rig.time.skipUntil(() -> rig.engine.snapshot().unavailable().containsKey(WINDOW));

            FakeParameters.write(directory, WINDOW);
            rig.proveSample(WINDOW, 1);
            assertThat(rig.fatal).isNotDone();
        }
    }

    @Test
    void withAnIntactFileTheLastCardIsBlamedButStaysInForTheOtherCircuits() {
        card.spoilQuotients(3);
        try (Rig rig = Rig.started(config(), official(WINDOW), card)) {
            assertThat(failure(rig.prove("window", sample(WINDOW, 1))).message())
                    .contains("the card is at fault", "has the published digest");
            assertThat(rig.engine.snapshot().unavailable().get(WINDOW)).contains("the card is at fault");
            assertThat(rig.engine.snapshot().cards().getFirst().faults()).isOne();
            rig.proveSample(WINDOW, 2);
            assertThat(rig.engine.snapshot().unavailable()).doesNotContainKey(WINDOW);
            assertThat(rig.fatal).isNotDone();
        }
    }

    @Test
    void withNoUsableFileTheEngineStartsButSaysThatItCannotServe() {
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            assertThat(rig.engine.health().state()).isEqualTo(Health.State.UNAVAILABLE);
            FakeParameters.write(directory, WINDOW);
            rig.time.skipUntil(() -> rig.engine.health().state().proves());
        }
    }

    @Test
    void aFailedWarmUpIsListedAndTriedAgain() {
        FakeParameters.write(directory, WINNING);
        card.failLoad(new ParameterException("point 7 of H is not on the curve"));
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            assertThat(rig.engine.snapshot().unavailable().get(WINNING)).contains("point 7");
            assertThat(rig.engine.health().state().proves()).isFalse();

            rig.engine.reconfigure(config());
            rig.time.skipUntil(() -> card.count(Work.QUOTIENT) == 1
                    && rig.engine.health().state().proves());
            assertThat(rig.results).isEmpty();
        }
    }

    @Test
    void aMoveThatFailsEndsInAFaultOfTheCircuitIfTheFileStaysUnreadable() {
        Path file = FakeParameters.write(directory, WINDOW);
        EngineConfig config = config().with(Setting.PRELOAD, List.of(WINDOW));
        try (Rig rig = Rig.started(config, testFiles(), card.streamingFiles(Rig.GIB))) {
            ParameterException unreadable = ParameterException.of("read", file, new IOException("Input/output error"));
            card.failLoad(unreadable);
            card.failMove(unreadable);

            rig.time.skipUntil(() -> rig.engine.snapshot().problems().toString().contains("Input/output error"));
        }
    }

    /** A busy machine can only make it slower. The last two reads are not waited for. */
    @Test
    @Tag("slow")
    void theBackgroundCheckKeepsToTheReadLimit() throws IOException {
        ParameterStore store = official(WINDOW);
        FakeParameters.damage(directory, WINDOW);
        long paced = Files.size(store.locate(WINDOW).orElseThrow()) - (2 << 20);
        long start = System.nanoTime();
        try (Rig rig = Rig.started(config().with(Setting.MAX_READ_RATE, 2 * paced), store, card)) {
            until(() -> {
                rig.time.skip(Maintenance.SCAN_PERIOD);
                return rig.engine.snapshot().unavailable().containsKey(WINDOW);
            });
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(500));
        }
    }

    @Test
    void aFlippedBitIsFoundInTheBackgroundAndASecondStartDoesNotHashAgain(@TempDir Path cache) throws IOException {
        ParameterStore store = official(WINDOW);
        Path file = store.locate(WINDOW).orElseThrow();
        FakeParameters.damage(directory, WINDOW);
        for (int start = 0; start < 2; start++) {
            try (Rig rig = Rig.started(config().with(Setting.DIGEST_CACHE, Optional.of(cache)), store, card)) {
                rig.time.skipUntil(() -> rig.engine.snapshot().unavailable().containsKey(WINDOW));
                assertThat(rig.engine.snapshot().unavailable().get(WINDOW)).contains("digest");
                if (start == 1) {
                    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
                    rig.time.skipUntil(
                            () -> !rig.engine.snapshot().unavailable().containsKey(WINDOW));
                }
            }
            // Repaired behind its back: only the remembered digest can still call it damaged.
            FileTime time = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(FakeParameters.write(directory, WINDOW), time);
        }
        assertThat(card.begun()).isEmpty();
    }

    @Test
    void aStreamedFileThatIsReplacedIsOpenedAgainAndOneThatIsCutIsBlamed(@TempDir Path staging) throws IOException {
        Path file = FakeParameters.write(directory, WINDOW);
        try (Rig rig = Rig.started(config().with(Setting.WARM_UP, false), testFiles(), card.streamingFiles(Rig.GIB))) {
            rig.proveSample(WINDOW, 1);
            assertThat(rig.key(WINDOW).orElseThrow().footprint()).isEqualTo(new Footprint(0, 0, Rig.GIB));
            Files.move(FakeParameters.write(staging, WINDOW), file, StandardCopyOption.REPLACE_EXISTING);
            assertThat(rig.proveSample(WINDOW, 2).retries()).isOne();

            Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100_000));
            Failure failure = failure(rig.prove("cut", sample(WINDOW, 3)));
            assertThat(failure.cause()).isEqualTo(Cause.PARAMETERS);
            assertThat(rig.engine.snapshot().unavailable().get(WINDOW)).contains(WINDOW.fileStem());
            assertThat(rig.firstCard().faults()).isZero();
        }
    }

    @Test
    @Tag("slow")
    void aDiskThatDeliversNothingIsBlamedAndHoldsUpNoWinningPost() {
        FakeParameters.write(directory, WINDOW);
        FakeParameters.write(directory, WINNING);
        try (Rig rig = Rig.started(config(), testFiles(), card.streamingFiles(Rig.GIB))) {
            card.stallDisk();
            Ticket window = rig.prove("window", sample(WINDOW, 1));
            until(() -> card.count(Work.SUMS) == 2);
            rig.proveSample(WINNING, 1);
            assertThat(window.result()).isNotDone();

            rig.engine.reconfigure(config().with(Setting.STALL_TIMEOUT, Duration.ofSeconds(2)));
            rig.time.skipUntil(window.result()::isDone);
            assertThat(failure(window).message())
                    .contains("the parameter file is at fault", "the disk has delivered nothing", WINDOW.fileStem());
            assertThat(rig.firstCard().faults()).isZero();
        }
    }

    @Test
    @Tag("slow")
    void aLoadThatHangsTimesOutWhileAnotherTaskGoesOn() {
        FakeParameters.write(directory, WINDOW);
        FakeParameters.write(directory, POREP);
        try (Rig rig = Rig.started(config().with(Setting.PRELOAD, List.of(POREP)), testFiles(), card)) {
            card.stallLoads();
            Ticket window = rig.prove("window", sample(WINDOW, 1));
            until(() -> card.count(Work.LOAD) == 2);
            card.hold(Lane.BULK);
            Ticket porep = rig.prove("porep", sample(POREP, 1));
            until(() -> rig.firstCard().current() != null);

            rig.engine.reconfigure(config().with(Setting.STALL_TIMEOUT, Duration.ofSeconds(2)));
            rig.time.skipUntil(window.result()::isDone);
            assertThat(failure(window).message()).contains("the disk has delivered nothing", WINDOW.fileStem());
            assertThat(porep.result()).isNotDone();
        }
    }

    @Test
    @Tag("slow")
    void aLoadedWinningPostKeyOutlivesABadCopyOfItsFile(@TempDir Path staging) throws IOException {
        Path file = FakeParameters.write(directory, WINNING);
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            Path copy = FakeParameters.write(staging, WINNING);
            FakeParameters.damage(staging, WINNING);
            Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
            for (int seed = 1; card.count(Work.LOAD) < 3; seed++) {
                assertThat(rig.proveSample(WINNING, seed).retries()).isZero();
                rig.time.skip(Duration.ofMillis(200));
            }
            assertThat(rig.proveSample(WINNING, 0).retries()).isZero();
            assertThat(rig.engine.snapshot().unavailable()).doesNotContainKey(WINNING);
            assertThat(rig.firstCard().faults()).isZero();
        }
    }

    @Test
    void aPreloadPinsBasesUntilAReloadForbidsIt() {
        FakeParameters.write(directory, WINDOW);
        EngineConfig config = config().with(Setting.PRELOAD, List.of(WINDOW));
        try (Rig rig = Rig.started(config, testFiles(), card.streamingFiles(Rig.GIB))) {
            assertThat(rig.engine.snapshot().memory().parameterBytes()).isEqualTo(Rig.GIB);
            rig.engine.reconfigure(config.with(Setting.PIN_BASES, false));
            until(() -> rig.engine.snapshot().memory().parameterBytes() == 0);
            assertThat(card.count(Work.LOAD)).isOne();
        }
    }

    @Test
    void aTestFileIsBlamedIfTheCardPassesItsTest() {
        FakeParameters.write(directory, WINDOW);
        FakeParameters.damage(directory, WINDOW);
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            assertThat(failure(rig.prove("window", sample(WINDOW, 1))).message())
                    .contains("the parameter file is at fault", "no published digest");
        }
    }
}
