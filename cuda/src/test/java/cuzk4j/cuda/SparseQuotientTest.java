package cuzk4j.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.contract.ChainFiles;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Witness;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A witness at the circuit's centre leaves nearly no scalars, so its MSM is planned again while bases are under way. */
@ExtendWith(EmulatedDriver.class)
class SparseQuotientTest {
    private static final ChainCircuit CHAIN = new ChainCircuit(1, 60);
    private static final Trapdoor TRAPDOOR = Trapdoor.fromSeed(3);

    @ParameterizedTest
    @ValueSource(longs = {0, 192 * 48, Long.MAX_VALUE})
    void equalsTheCpusWhereverTheBasesAre(long residentBytes, @TempDir Path directory) {
        TestCard.require();
        try (Backend cpu = new CpuBackend(Workers.common());
                Backend card =
                        TestCard.backend(TestCard.NO_HEADROOM, TestCard.cutSmall(residentBytes, OptionalInt.empty()));
                BaseFile file = ChainFiles.write(cpu, CHAIN.circuit, TRAPDOOR, directory)
                        .open(true);
                ProvingKey twin = cpu.load(CHAIN.circuit, file, Lane.BULK).run()) {
            for (SrsSource source : List.of(file, new SeededSrs(TRAPDOOR, KeyFormat.PREPARED_2))) {
                try (ProvingKey key =
                        card.load(CHAIN.circuit, source, Lane.BULK).run()) {
                    for (int seed : new int[] {0, 1, 0}) {
                        Witness witness = CHAIN.witness(seed);
                        assertThat(runWithRisingProgress(key.quotient(witness)))
                                .isEqualTo(twin.quotient(witness).run());
                    }
                }
            }
        }
    }

    private static G1 runWithRisingProgress(Task<G1> task) {
        for (double before = 0; !task.step(); before = task.progress()) {
            assertThat(task.progress()).isBetween(before, 1.0);
        }
        return task.result();
    }
}
