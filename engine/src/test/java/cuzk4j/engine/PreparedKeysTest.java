package cuzk4j.engine;

import static cuzk4j.engine.Rig.POREP;
import static cuzk4j.engine.Rig.WINDOW;
import static cuzk4j.engine.Rig.WINNING;
import static cuzk4j.engine.Rig.config;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeParameters;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.contract.ChainFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prepared keys that arrive, and those that are no good. */
class PreparedKeysTest {
    @TempDir
    Path directory;

    private final FakeCard card = new FakeCard(0);

    private Rig started(EngineConfig config) {
        return Rig.started(config, ParameterStore.testFiles(List.of(directory)), card);
    }

    private static boolean holds(Rig rig, CircuitId circuit, boolean prepared) {
        return rig.key(circuit).filter(key -> key.prepared() == prepared).isPresent();
    }

    private static void assertProvesPlainly(Rig rig, String reason) {
        rig.proveSample(WINDOW, 1);
        assertThat(holds(rig, WINDOW, false)).isTrue();
        assertThat(rig.engine.snapshot().passedOver().get(WINDOW)).contains(WINDOW.fileStem() + ".prepared", reason);
        assertThat(rig.engine.snapshot().unavailable()).doesNotContainKey(WINDOW);
        assertThat(rig.firstCard().faults()).isZero();
    }

    @BeforeEach
    void writeOriginal() {
        FakeParameters.write(directory, WINDOW);
    }

    @Test
    void oneOfFormat1ProvesUntilItsSuccessorTakesItsName() throws IOException {
        Path old = FakeParameters.writePrepared(directory, WINDOW, false);
        Files.write(old, ByteBuffer.wrap(Files.readAllBytes(old)).putInt(16, 1).array());
        try (Rig rig = started(config().with(Setting.PRELOAD, List.of(WINDOW)))) {
            assertThat(rig.proveSample(WINDOW, 1).retries()).isZero();
            assertThat(rig.key(WINDOW).orElseThrow().format()).isEqualTo(KeyFormat.PREPARED_1);

            FakeParameters.writePrepared(directory, WINDOW, false);
            rig.time.skipUntil(() -> rig.key(WINDOW)
                    .filter(key -> key.loaded() && key.format() == KeyFormat.PREPARED_2)
                    .isPresent());
            assertThat(rig.proveSample(WINDOW, 2).retries()).isZero();
            assertThat(rig.engine.snapshot().passedOver()).isEmpty();
        }
    }

    @Test
    void aSeedGivesTheFormatThatIsAskedFor() {
        CircuitId snap = CircuitId.parse("snap-2k");
        ParameterStore seeded = ParameterStore.seeded(directory, 1).withSeedFormat(KeyFormat.PREPARED_1);
        try (Rig rig = Rig.started(config().with(Setting.PRELOAD, List.of(snap)), seeded, card)) {
            assertThat(rig.key(snap).orElseThrow().format()).isEqualTo(KeyFormat.PREPARED_1);
        }
    }

    @Test
    void oneThatAppearsIsTakenUntilAReloadForbidsIt(@TempDir Path elsewhere) {
        EngineConfig config = config().with(Setting.PRELOAD, List.of(WINDOW))
                .with(Setting.PREPARED_DIRECTORY, Optional.of(elsewhere));
        try (Rig rig = started(config)) {
            assertThat(holds(rig, WINDOW, false)).isTrue();
            FakeParameters.writePrepared(elsewhere, WINDOW, false);
            rig.time.skipUntil(() -> holds(rig, WINDOW, true));
            assertThat(rig.proveSample(WINDOW, 1).retries()).isZero();

            rig.engine.reconfigure(config.with(Setting.USE_PREPARED, false));
            rig.time.skipUntil(() -> holds(rig, WINDOW, false));
        }
    }

    @Test
    void aCutOneIsPassedOverUntilItIsReplaced() throws IOException {
        Path path = FakeParameters.writePrepared(directory, WINDOW, false);
        Files.write(path, Arrays.copyOf(Files.readAllBytes(path), 100_000));
        try (Rig rig = started(config().with(Setting.PRELOAD, List.of(WINDOW)))) {
            assertProvesPlainly(rig, "100000");

            FakeParameters.writePrepared(directory, WINDOW, false);
            rig.time.skipUntil(() -> holds(rig, WINDOW, true));
            assertThat(rig.engine.snapshot().passedOver()).isEmpty();
        }
    }

    @Test
    void aForeignOneIsPassedOver() throws IOException {
        Files.move(
                FakeParameters.writePrepared(directory, CircuitId.parse("wpost-8m"), false),
                directory.resolve(WINDOW.fileStem() + ".prepared"));
        try (Rig rig = started(config().with(Setting.WARM_UP, false))) {
            assertProvesPlainly(rig, "for another circuit");
        }
    }

    @Test
    void oneWhoseProofsAreWrongIsPassedOver() {
        FakeParameters.writePrepared(directory, WINDOW, true);
        try (Rig rig = started(config())) {
            assertThat(rig.proveSample(WINDOW, 2).retries()).isEqualTo(3);
            assertThat(rig.engine.snapshot().passedOver()).isEmpty();
            rig.engine.reconfigure(config()); // Brings its trial forward.
            rig.time.skipUntil(() -> !rig.engine.snapshot().passedOver().isEmpty());
            assertProvesPlainly(rig, "does not verify");
        }
    }

    @Test
    void aGoodOneIsNotPassedOverForTheCardsWrongProofs() {
        FakeParameters.writePrepared(directory, WINDOW, false);
        card.spoilQuotients(3);
        try (Rig rig = started(config())) {
            rig.proveSample(WINDOW, 1);
            assertThat(holds(rig, WINDOW, false)).isTrue();
            rig.engine.reconfigure(config());
            rig.time.skipUntil(() -> holds(rig, WINDOW, true));
            assertThat(rig.engine.snapshot().passedOver()).isEmpty();
        }
    }

    @Test
    void aGoodOneIsNotPassedOverForAFaultOfItsOriginal() {
        FakeParameters.writePrepared(directory, WINDOW, false);
        Path original = directory.resolve(WINDOW.fileStem() + ".params");
        for (int attempt = 0; attempt < 6; attempt++) {
            card.failPass(ParameterException.in(original, "has a point that is not on the curve"));
        }
        try (Rig rig = started(config())) {
            assertThat(Rig.failure(rig.prove("window", Rig.sample(WINDOW, 1))).message())
                    .contains("the parameter file is at fault", original.toString());
            assertThat(rig.engine.snapshot().passedOver()).isEmpty();
            assertThat(rig.proveSample(WINDOW, 2).retries()).isZero();
            assertThat(holds(rig, WINDOW, true)).isTrue();
        }
    }

    @Test
    void oneThatALoadOrAPassCannotReadIsPassedOver() {
        Path path = FakeParameters.writePrepared(directory, WINDOW, false);
        for (Consumer<RuntimeException> fail : List.<Consumer<RuntimeException>>of(card::failLoad, card::failPass)) {
            fail.accept(ParameterException.in(path, "has a point that is not on the curve"));
            try (Rig rig = started(config())) {
                assertProvesPlainly(rig, "not on the curve");
            }
        }
    }

    @Test
    void aFlippedBitIsFoundBeforeAnyJob() throws IOException {
        ChainFiles.flip(FakeParameters.writePrepared(directory, WINDOW, false), 100_000);
        try (Rig rig = started(config())) {
            rig.time.skipUntil(() -> !rig.engine.snapshot().passedOver().isEmpty());
            assertProvesPlainly(rig, "checksum");
        }
    }

    @Test
    void aSeedGivesThePreparedFormForSealingAndTheSameProofAsThePlainOne() {
        ParameterStore store = ParameterStore.seeded(directory, 1);
        byte[] proof;
        try (Rig rig = Rig.started(config().with(Setting.UNBLINDED, true), store, card)) {
            proof = rig.proveSample(POREP, 1).proof();
            rig.proveSample(WINNING, 1);
            assertThat(holds(rig, POREP, true) && holds(rig, WINNING, false)).isTrue();
        }
        try (Rig rig = Rig.started(config().with(Setting.UNBLINDED, true), store.plain(), card)) {
            assertThat(rig.proveSample(POREP, 1).proof()).isEqualTo(proof);
            assertThat(holds(rig, POREP, false)).isTrue();
        }
    }
}
