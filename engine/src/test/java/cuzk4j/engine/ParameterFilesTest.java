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
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
        try (Rig rig = Rig.started(config().preload(List.of(WINDOW, SNAP)), testFiles(), card)) {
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
            until(() -> rig.loaded().contains(WINNING));
            assertThat(rig.engine.snapshot().unavailable()).doesNotContainKey(WINNING);
            rig.proveSample(WINNING, 1);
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
            until(() -> rig.engine.snapshot().unavailable().containsKey(WINDOW));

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
    void aTestFileIsBlamedIfTheCardPassesItsTest() {
        FakeParameters.write(directory, WINDOW);
        FakeParameters.damage(directory, WINDOW);
        try (Rig rig = Rig.started(config(), testFiles(), card)) {
            assertThat(failure(rig.prove("window", sample(WINDOW, 1))).message())
                    .contains("the parameter file is at fault", "no published digest");
        }
    }
}
