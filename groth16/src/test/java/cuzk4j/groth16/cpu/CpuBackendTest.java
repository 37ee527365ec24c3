package cuzk4j.groth16.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.groth16.Chain;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Prover;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.UnsatisfiedException;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Witness;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CpuBackendTest {
    private static final SrsSource SEED = new SeededSrs(Trapdoor.fromSeed(1));
    private static final Fr INPUT = Fr.random(new Random(3));

    private final Backend backend = new CpuBackend(Workers.common());

    @AfterEach
    void close() {
        backend.close();
    }

    /** 31 links fill a domain exactly, 32 overflow it, and 4,200 need transforms beyond the cached levels. */
    @ParameterizedTest
    @ValueSource(ints = {1, 31, 32, 4200})
    void proofsVerifyForTheirInputOnly(int links) {
        Chain chain = Chain.of(links);
        ProvingKey key = load(chain);
        Verifier verifier = new Verifier(key.verifyingKey());
        Proof proof = chain.prove(key, INPUT);
        assertThat(verifier.verify(proof, List.of(INPUT))).isTrue();
        assertThat(verifier.verify(proof, List.of(INPUT.add(Fr.ONE)))).isFalse();
    }

    @Test
    void blindingChangesEveryPointAndKeepsTheProofValid() {
        Chain chain = Chain.of(5);
        ProvingKey key = load(chain);
        Proof bare = chain.prove(key, INPUT);
        Proof blinded = Prover.blind(key.verifyingKey(), bare, new Random(4));
        assertThat(List.of(blinded.a(), blinded.b(), blinded.c())).doesNotContain(bare.a(), bare.b(), bare.c());
        assertThat(new Verifier(key.verifyingKey()).verify(Proof.fromBytes(blinded.toBytes()), List.of(INPUT)))
                .isTrue();
    }

    @Test
    void aGroupGivesEachWitnessItsOwnSums() {
        Chain chain = Chain.of(100);
        ProvingKey key = load(chain);
        List<Witness> group = List.of(chain.witness(INPUT), chain.witness(Fr.ZERO), chain.witness(Fr.ONE));
        List<WitnessSums> sums = key.sums(group).run();
        for (int i = 0; i < group.size(); i++) {
            Proof proof = Prover.assemble(
                    key.verifyingKey(), key.quotient(group.get(i)).run(), sums.get(i));
            assertThat(new Verifier(key.verifyingKey())
                            .verify(proof, List.of(group.get(i).value(1))))
                    .isTrue();
        }
    }

    @Test
    void theFirstBrokenRowIsNamed() {
        Chain chain = Chain.of(100);
        Witness witness = chain.witness(INPUT);
        witness.set(2 + 2 * 40 + 1, Fr.ONE);
        assertThatThrownBy(() -> load(chain).quotient(witness).run())
                .isInstanceOfSatisfying(
                        UnsatisfiedException.class, e -> assertThat(e.row()).isEqualTo(2 * 40 + 1));
    }

    @Test
    void tasksInterleaveAndReportTheirStages() {
        Chain chain = Chain.of(600);
        ProvingKey key = load(chain);
        Witness witness = chain.witness(INPUT);
        G1 undisturbed = key.quotient(witness).run();
        try (Task<G1> task = key.quotient(witness)) {
            double progress = 0;
            while (!task.step()) {
                assertThat(task.progress()).isBetween(progress, 1.0);
                progress = task.progress();
                try (Task<G1> abandoned = key.quotient(chain.witness(Fr.ONE))) {
                    assertThat(abandoned.step()).isFalse();
                }
            }
            assertThat(task.result()).isEqualTo(undisturbed);
            assertThat(task.stageNanos()).containsOnlyKeys("evaluate", "ntt", "msm-h");
        }
    }

    @Test
    void memoryComesBackFromAbandonedLoadsAndEvictedKeys() {
        Chain chain = Chain.of(10);
        backend.load(chain.circuit(), SEED, Lane.BULK).close();
        assertThat(backend.info().reservedBytes()).isZero();
        try (ProvingKey key = load(chain)) {
            assertThat(key.footprint())
                    .isEqualTo(backend.plan(chain.circuit(), new SeededSrs(Trapdoor.fromSeed(0)), Lane.BULK));
            assertThat(backend.info().reservedBytes()).isEqualTo(key.footprint().hostBytes());
        }
        assertThat(backend.info().reservedBytes()).isZero();
    }

    @Test
    void aKeyThatCannotFitIsRefusedAtOnce() {
        try (Backend small = new CpuBackend(Workers.SERIAL, 100_000)) {
            assertThatThrownBy(() -> small.load(Chain.of(1000).circuit(), SEED, Lane.BULK))
                    .isInstanceOf(InsufficientMemoryException.class)
                    .hasMessageContaining("only 100000");
            assertThat(small.load(Chain.of(2).circuit(), SEED, Lane.BULK)
                            .run()
                            .verifyingKey()
                            .inputs())
                    .hasSize(2);
        }
    }

    private ProvingKey load(Chain chain) {
        return backend.load(chain.circuit(), SEED, Lane.BULK).run();
    }
}
