package cuzk4j.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Watermark;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pass over L, A and B that begins before its witness is whole. */
@ExtendWith(EmulatedDriver.class)
class FollowingTest {
    /** Its field variables fill several planes, and end in a part of one. */
    private static final ChainCircuit CHAIN = new ChainCircuit(300, 2);

    private static final SeededSrs SOURCE = new SeededSrs(Trapdoor.fromSeed(5));

    /** Whatever lies beyond the watermark is all ones, so a pass that reads it gets another sum. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itStaysBehindTheWatermarkAndWorksMeanwhile(boolean streamed) {
        TestCard.require();
        Circuit circuit = CHAIN.circuit;
        Witness whole = CHAIN.witness(1);
        Watermark watermark = new Watermark(0, () -> {});
        MemorySegment memory = Arena.ofAuto().allocate(Witness.bytes(circuit), 64);
        Witness growing = new Witness(circuit, memory.fill((byte) 0xff), watermark);
        Limits limits = streamed ? TestCard.cutSmall(20_000, OptionalInt.of(1)) : Limits.DEFAULT;
        try (Backend card = TestCard.backend(TestCard.NO_HEADROOM, limits);
                Backend cpu = new CpuBackend(Workers.common());
                ProvingKey twin = cpu.load(circuit, SOURCE, Lane.BULK).run();
                ProvingKey key = card.load(circuit, SOURCE, Lane.BULK).run();
                Task<List<WitnessSums>> task = key.sums(List.of(growing))) {
            int written = 0;
            double doneBeforeTheEnd = 0;
            for (double before = 0; !task.step(); before = task.progress()) {
                if (task.progress() == before) {
                    assertThat(task.waitsForDisk()).isFalse();
                    doneBeforeTheEnd = before;
                    for (int end = Math.min(written + 37, circuit.variables()); written < end; written++) {
                        growing.set(written, whole.value(written));
                    }
                    watermark.advance(written);
                }
            }

            assertThat(key.followsWitness()).isTrue();
            assertThat(task.result()).isEqualTo(twin.sums(List.of(whole)).run());
            assertThat(doneBeforeTheEnd).isPositive();
            assertThat(task.stageNanos()).containsKey(TaskStage.WITNESS_WAIT.label());
        }
    }
}
