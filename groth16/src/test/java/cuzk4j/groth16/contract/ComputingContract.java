package cuzk4j.groth16.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.UnsatisfiedException;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.timing.PassTime;
import cuzk4j.groth16.timing.PassTimer;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What more holds for the back ends that really compute. The CPU's plain proof, which the reference judges, is the rule. */
public abstract class ComputingContract extends BackendContract {
    private final Backend cpu = new CpuBackend(Workers.common());

    @TempDir
    Path directory;

    @AfterEach
    final void closeCpu() {
        cpu.close();
    }

    /** The rows, with the inputs' two, fill a domain exactly, overflow it by one, and leave much padding. */
    @ParameterizedTest
    @CsvSource({"1, 3", "2, 28", "3, 18", "5, 45"})
    @Tag("slow")
    void provesAsTheCpuDoesWithItsPlainKey(int links, int bits) {
        ChainCircuit chain = new ChainCircuit(links, bits);
        Witness witness = chain.witness(4);
        Witness usual = chain.witness(0);
        for (KeyFormat format : KeyFormat.values()) {
            try (ProvingKey key = backend()
                    .load(chain.circuit, new SeededSrs(TRAPDOOR, format), Lane.BULK)
                    .run()) {
                assertThat(ChainCircuit.prove(key, witness)).isEqualTo(expected(witness));
                assertThat(ChainCircuit.prove(key, usual)).isEqualTo(expected(usual));
            }
        }
        assertThat(backend().info().busyNanos()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void realPassesAreTimedWithoutFiles(boolean prepared) {
        List<Witness> group = List.of(CHAIN.witness(0), CHAIN.witness(1));
        Witness broken = CHAIN.witness(2);
        broken.set(CHAIN.copyVariable(3), Fr.ONE);
        assertThat(backend().uploadRate()).isPositive();
        try (PassTimer timer = new PassTimer(backend(), CIRCUIT, prepared)) {
            PassTime quotient = timer.quotient(group.getFirst());
            assertThat(quotient.msmSeconds()).isPositive().isLessThan(quotient.seconds());
            assertThat(timer.sums(group).msmSeconds()).isPositive();
            assertThatThrownBy(() -> timer.quotient(broken)).isInstanceOf(UnsatisfiedException.class);
        }
    }

    /** One partition's two passes may run on different back ends. */
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void eachPassEqualsTheCpus(KeyFormat format) {
        List<Witness> group = List.of(CHAIN.witness(0), CHAIN.witness(1));
        SeededSrs source = new SeededSrs(TRAPDOOR, format);
        ProvingKey twin = cpu.load(CIRCUIT, source, Lane.BULK).run();
        try (ProvingKey key = backend().load(CIRCUIT, source, Lane.BULK).run()) {
            assertThat(key.form()).isEqualTo(twin.form());
            assertThat(key.sums(group).run()).isEqualTo(twin.sums(group).run());
            assertThat(key.quotient(group.getLast()).run())
                    .isEqualTo(twin.quotient(group.getLast()).run());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBadWitnessNamesItsFirstRowAndTheNextProofIsRight(boolean prepared) {
        Witness bad = CHAIN.witness(0);
        bad.set(CHAIN.copyVariable(9), Fr.ONE);
        bad.set(CHAIN.copyVariable(6), Fr.ONE);
        try (ProvingKey key = load(CIRCUIT, prepared, Lane.BULK)) {
            assertThatThrownBy(() -> key.quotient(bad).run())
                    .isInstanceOf(UnsatisfiedException.class)
                    .hasMessageEndingWith(" " + CHAIN.copyRow(6));
            assertThat(ChainCircuit.prove(key, CHAIN.witness(0))).isEqualTo(expected(CHAIN.witness(0)));
        }
    }

    @Test
    void writesTheSameFilesAsTheCpu() {
        ChainFiles own = ChainFiles.write(backend(), CIRCUIT, TRAPDOOR, directory.resolve("own"));
        ChainFiles cpus = ChainFiles.write(cpu, CIRCUIT, TRAPDOOR, directory.resolve("cpu"));

        assertThat(own.params()).hasSameBinaryContentAs(cpus.params());
        assertThat(own.prepared()).hasSameBinaryContentAs(cpus.prepared());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void aFileProvesLikeItsSeed(boolean prepared) {
        Backend backend = backend();
        try (BaseFile file = ChainFiles.write(cpu, CIRCUIT, TRAPDOOR, directory).open(prepared);
                ProvingKey key = backend.load(CIRCUIT, file, Lane.BULK).run()) {
            assertThat(key.form()).isEqualTo(file.form());
            assertThat(ChainCircuit.prove(key, CHAIN.witness(0))).isEqualTo(expected(CHAIN.witness(0)));
        }
    }

    /** Bases that stay in their file are first read by a pass, so the fault may come from the load or from the proof. */
    @ParameterizedTest
    @CsvSource({
        "false, H, chain.params",
        "false, B_G2, chain.params",
        "true, H, chain.prepared",
        "true, L, chain.prepared",
        "true, A, chain.params"
    })
    @Tag("slow")
    void aDamagedPointIsBlamedOnItsFileAndLeavesNothing(boolean prepared, Query query, String name) throws IOException {
        long atStart = backend().info().reservedBytes();
        ChainFiles files = ChainFiles.write(cpu, CIRCUIT, TRAPDOOR, directory);
        try (BaseFile file = files.open(prepared)) {
            BaseFile.Place place = file.locate(query, 7);
            ChainFiles.flip(place.path(), place.offset() + 70);
        }

        try (BaseFile file = files.open(prepared)) {
            assertThatThrownBy(() -> {
                        try (ProvingKey key =
                                backend().load(CIRCUIT, file, Lane.BULK).run()) {
                            ChainCircuit.prove(key, CHAIN.witness(0));
                        }
                    })
                    .hasMessageContaining("point 7 of " + query.label())
                    .isInstanceOfSatisfying(
                            ParameterException.class, e -> assertThat(e.path()).contains(directory.resolve(name)));
        }
        backend().trim();
        assertThat(backend().info().reservedBytes()).isEqualTo(atStart);
    }

    private Proof expected(Witness witness) {
        try (ProvingKey key =
                cpu.load(witness.circuit(), new SeededSrs(TRAPDOOR), Lane.BULK).run()) {
            return ChainCircuit.prove(key, witness);
        }
    }
}
