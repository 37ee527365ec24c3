package cuzk4j.groth16.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Prover;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.contract.ChainFiles;
import cuzk4j.groth16.contract.ComputingContract;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import cuzk4j.support.ReadThrottle;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuBackendTest extends ComputingContract {
    @Override
    protected Backend open() {
        return new CpuBackend(Workers.common());
    }

    @Test
    @Tag("slow")
    void transformsBeyondTheCachedLevelsGiveOneValidProofInBothForms() {
        ChainCircuit chain = new ChainCircuit(180);
        Witness witness = chain.witness(0);
        ProvingKey plain = load(chain.circuit, false, Lane.BULK);
        Proof proof = ChainCircuit.prove(plain, witness);

        assertThat(new Verifier(plain.verifyingKey()).verify(proof, ChainCircuit.inputs(witness)))
                .isTrue();
        assertThat(ChainCircuit.prove(load(chain.circuit, true, Lane.BULK), witness))
                .isEqualTo(proof);
    }

    @Test
    void blindingChangesEveryPointAndKeepsTheProofValid() {
        ProvingKey key = load(CIRCUIT, false, Lane.BULK);
        Witness witness = CHAIN.witness(0);
        Proof bare = ChainCircuit.prove(key, witness);
        Proof blinded = Prover.blind(key.verifyingKey(), bare, new Random(4));
        assertThat(List.of(blinded.a(), blinded.b(), blinded.c())).doesNotContain(bare.a(), bare.b(), bare.c());
        assertThat(new Verifier(key.verifyingKey())
                        .verify(Proof.fromBytes(blinded.toBytes()), ChainCircuit.inputs(witness)))
                .isTrue();
    }

    @Test
    void aLoadWaitsForTheReadThrottle(@TempDir Path directory) {
        AtomicInteger asked = new AtomicInteger();
        backend().throttleReads(new ReadThrottle(() -> {
            asked.incrementAndGet();
            return 0;
        }));
        try (BaseFile file = ChainFiles.write(backend(), CIRCUIT, TRAPDOOR, directory)
                        .open(false);
                ProvingKey _ = backend().load(CIRCUIT, file, Lane.BULK).run()) {
            assertThat(asked).hasValueGreaterThanOrEqualTo(Query.PROVING.size());
        }
    }

    @Test
    void aLoadedKeyCountsAsReserved() {
        try (ProvingKey key = load(CIRCUIT, true, Lane.BULK)) {
            assertThat(backend().info().reservedBytes())
                    .isPositive()
                    .isEqualTo(key.footprint().hostBytes());
        }
    }

    @Test
    void aKeyThatCannotFitIsRefusedAtOnce() {
        SeededSrs seed = new SeededSrs(TRAPDOOR);
        try (Backend small = new CpuBackend(Workers.SERIAL, 100_000)) {
            assertThatThrownBy(() -> small.load(CIRCUIT, seed, Lane.BULK))
                    .isInstanceOf(InsufficientMemoryException.class)
                    .hasMessageContaining("only 100000");
            assertThat(small.load(new ChainCircuit(1).circuit, seed, Lane.BULK)
                            .run()
                            .verifyingKey()
                            .inputs())
                    .hasSize(2);
        }
    }
}
