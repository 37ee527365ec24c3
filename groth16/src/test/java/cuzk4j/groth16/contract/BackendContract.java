package cuzk4j.groth16.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine counts on in any back end, the fake one included. */
public abstract class BackendContract {
    protected static final ChainCircuit CHAIN = new ChainCircuit(11);
    protected static final Circuit CIRCUIT = CHAIN.circuit;
    protected static final Trapdoor TRAPDOOR = Trapdoor.fromSeed(5);

    private @Nullable Backend opened;

    /** A new back end. A test is skipped by an assumption that fails here. */
    protected abstract Backend open();

    protected final Backend backend() {
        if (opened == null) {
            opened = open();
        }
        return opened;
    }

    protected final ProvingKey load(Circuit circuit, boolean prepared, Lane lane) {
        return backend().load(circuit, new SeededSrs(TRAPDOOR, prepared), lane).run();
    }

    @AfterEach
    final void close() {
        if (opened != null) {
            opened.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"false, BULK", "true, BULK", "false, URGENT", "true, URGENT"})
    void aProofVerifiesForItsInputOnly(boolean prepared, Lane lane) {
        Witness witness = CHAIN.witness(1);
        try (ProvingKey key = load(CIRCUIT, prepared, lane)) {
            Proof proof = ChainCircuit.prove(key, witness);
            Verifier verifier = new Verifier(key.verifyingKey());

            assertThat(key.circuit()).isSameAs(CIRCUIT);
            assertThat(key.form().prepared()).isEqualTo(prepared);
            assertThat(verifier.verify(proof, ChainCircuit.inputs(witness))).isTrue();
            assertThat(verifier.verify(proof, List.of(Fr.ONE))).isFalse();
        }
    }

    @Test
    void bothFormsGiveOneProofButTheirHalvesDoNotMix() {
        Witness witness = CHAIN.witness(2);
        try (ProvingKey plain = load(CIRCUIT, false, Lane.BULK);
                ProvingKey prepared = load(CIRCUIT, true, Lane.BULK)) {
            assertThat(prepared.verifyingKey()).isEqualTo(plain.verifyingKey());
            assertThat(ChainCircuit.prove(prepared, witness).toBytes())
                    .isEqualTo(ChainCircuit.prove(plain, witness).toBytes());
            assertThat(prepared.quotient(witness).run())
                    .isNotEqualTo(plain.quotient(witness).run());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void aGroupGivesEachWitnessItsOwnSums(boolean prepared) {
        List<Witness> group = List.of(CHAIN.witness(0), CHAIN.witness(1), CHAIN.witness(2));
        try (ProvingKey key = load(CIRCUIT, prepared, Lane.BULK)) {
            assertThat(key.sums(group).run())
                    .doesNotHaveDuplicates()
                    .isEqualTo(group.stream()
                            .map(witness -> key.sums(List.of(witness)).run().getFirst())
                            .toList());
        }
    }

    @Test
    void anEmptyOrOverfullGroupAndAForeignWitnessAreRefused() {
        Witness foreign = new ChainCircuit(1).witness(0);
        try (ProvingKey key = load(CIRCUIT, false, Lane.BULK)) {
            List<Witness> overfull = Collections.nCopies(key.maxGroup() + 1, CHAIN.witness(0));

            assertThatThrownBy(() -> key.sums(List.of())).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> key.sums(overfull)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> key.sums(List.of(foreign))).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> key.quotient(foreign)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aClosedKeyIsRefused() {
        ProvingKey key = load(CIRCUIT, false, Lane.BULK);
        key.close();

        assertThatThrownBy(() -> key.quotient(CHAIN.witness(0))).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> key.sums(List.of(CHAIN.witness(0)))).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aBusyLaneIsRefusedAndAnAbandonedTaskFreesIt() {
        Witness witness = CHAIN.witness(0);
        try (ProvingKey key = load(CIRCUIT, false, Lane.BULK)) {
            G1 undisturbed = key.quotient(witness).run();
            try (Task<G1> abandoned = key.quotient(CHAIN.witness(1))) {
                abandoned.step();
                assertThatThrownBy(() -> key.quotient(witness).run()).isInstanceOf(IllegalStateException.class);
            }

            assertThat(key.quotient(witness).run()).isEqualTo(undisturbed);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void urgentWorkRunsBetweenStepsAndChangesNothing(boolean prepared) {
        ChainCircuit small = new ChainCircuit(1, 4);
        Witness urgent = small.witness(3);
        Witness witness = CHAIN.witness(0);
        try (ProvingKey key = load(CIRCUIT, prepared, Lane.BULK);
                ProvingKey urgentKey = load(small.circuit, !prepared, Lane.URGENT)) {
            G1 undisturbed = key.quotient(witness).run();
            G1 urgentAlone = urgentKey.quotient(urgent).run();
            try (Task<G1> task = key.quotient(witness)) {
                int step = 0;
                do {
                    if (Integer.bitCount(step++) <= 1) {
                        assertThat(urgentKey.quotient(urgent).run()).isEqualTo(urgentAlone);
                    }
                } while (!task.step());
                assertThat(task.result()).isEqualTo(undisturbed);
            }
        }
    }

    @Test
    void aTaskAdvancesAndGivesItsResultToAnyThreadOnceItHasFinished() {
        List<String> labels =
                Arrays.stream(TaskStage.values()).map(TaskStage::label).toList();
        try (ProvingKey key = load(CIRCUIT, false, Lane.BULK)) {
            Task<G1> task = key.quotient(CHAIN.witness(0));
            try (task) {
                assertThatThrownBy(task::result).isInstanceOf(IllegalStateException.class);
                for (double before = 0; !task.step(); before = task.progress()) {
                    assertThat(task.progress()).isBetween(before, 1.0);
                }
            }

            assertThat(task.stageNanos().keySet())
                    .contains(TaskStage.MSM_H.label())
                    .isSubsetOf(labels);
            assertThat(CompletableFuture.supplyAsync(task::result).join())
                    .isEqualTo(key.quotient(CHAIN.witness(0)).run());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void memoryComesBackFromAbandonedLoadsAndEvictedKeys(boolean prepared) {
        SeededSrs source = new SeededSrs(TRAPDOOR, prepared);
        long atStart = backend().info().reservedBytes();
        backend().load(CIRCUIT, source, Lane.BULK).close();
        Footprint planned = backend().plan(CIRCUIT, source, Lane.BULK);
        try (ProvingKey key = load(CIRCUIT, prepared, Lane.BULK)) {
            assertThat(key.footprint()).isEqualTo(planned);
        }
        backend().trim();

        assertThat(backend().info().reservedBytes()).isEqualTo(atStart);
    }

    @Test
    void anyThreadMayTakeHostMemoryAndAskForTheState() {
        Backend backend = backend();
        try (HostMemory memory = CompletableFuture.supplyAsync(() -> backend.allocateHost(10_000))
                .join()) {
            assertThat(memory.segment().byteSize()).isEqualTo(10_000);
            assertThat(memory.segment().address() % Long.BYTES).isZero();
        }
        assertThat(CompletableFuture.supplyAsync(backend::info).join().totalBytes())
                .isPositive();
    }
}
