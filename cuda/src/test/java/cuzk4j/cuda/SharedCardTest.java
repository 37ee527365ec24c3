package cuzk4j.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.cuda.bench.Neighbour;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.contract.ChainFiles;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A back end beside a neighbour that takes the card's free memory. */
@Timeout(300)
@ExtendWith(EmulatedDriver.class)
class SharedCardTest {
    private static final ChainCircuit CHAIN = new ChainCircuit(3);
    private static final ChainCircuit OTHER = new ChainCircuit(2);
    private static final SeededSrs SEEDED = new SeededSrs(Trapdoor.fromSeed(5));
    private static final long GIB = 1L << 30;

    @TempDir
    Path directory;

    @BeforeEach
    void requireCard() {
        TestCard.require();
    }

    @Test
    void withNothingFreeLoadedKeysProveAndSmallOnesLoad() {
        try (Neighbour neighbour = Neighbour.open(0, 4 * GIB);
                Backend card = TestCard.backend(CudaOptions.DEFAULT, Limits.DEFAULT)) {
            ProvingKey key = card.load(CHAIN.circuit, SEEDED, Lane.BULK).run();
            assertThat(neighbour.takeAll()).isGreaterThan(GIB);

            assertProves(key, CHAIN);
            for (int i = 0; i < 3; i++) {
                try (ProvingKey urgent =
                        card.load(OTHER.circuit, SEEDED, Lane.URGENT).run()) {
                    neighbour.takeAll();
                    assertProves(urgent, OTHER);
                }
                neighbour.takeAll();
            }
            assertProves(card.load(OTHER.circuit, SEEDED, Lane.BULK).run(), OTHER);
            assertThat(key.footprint().hostBytes()).isZero();
        }
    }

    @Test
    void aLoadThatCannotRunNowIsToldToWaitAndGoesOnLater() {
        try (Neighbour neighbour = Neighbour.open(0, 4 * GIB);
                Backend card = TestCard.backend(CudaOptions.DEFAULT, Limits.DEFAULT)) {
            neighbour.takeAll();
            assertThatThrownBy(() -> card.load(CHAIN.circuit, SEEDED, Lane.BULK).run())
                    .isInstanceOfSatisfying(
                            InsufficientMemoryException.class,
                            e -> assertThat(e.isTransient()).isTrue());

            neighbour.free();
            assertProves(card.load(CHAIN.circuit, SEEDED, Lane.BULK).run(), CHAIN);
        }
    }

    @Test
    void theHeadroomGivesWayToWhatIsNeededAndBasesFollowWhenMemoryReturns() {
        ChainFiles files;
        try (Backend cpu = new CpuBackend(Workers.common())) {
            files = ChainFiles.write(cpu, CHAIN.circuit, SEEDED.trapdoor(), directory);
        }
        try (Backend card = TestCard.backend(CudaOptions.DEFAULT, Limits.DEFAULT);
                BaseFile file = files.open(false)) {
            ProvingKey key;
            try (Neighbour _ = Neighbour.open(0, GIB)) {
                key = card.load(CHAIN.circuit, file, Lane.BULK).run();
                assertThat(key.footprint().deviceBytes()).isZero();
                assertProves(key, CHAIN);
            }

            while (key.footprint().fileBytes() > 0) {
                card.place(PlacementHints.DEFAULT);
            }
            assertProves(key, CHAIN);
        }
    }

    private static void assertProves(ProvingKey key, ChainCircuit chain) {
        Witness witness = chain.witness(1);
        assertThat(new Verifier(key.verifyingKey())
                        .verify(ChainCircuit.prove(key, witness), ChainCircuit.inputs(witness)))
                .isTrue();
    }
}
