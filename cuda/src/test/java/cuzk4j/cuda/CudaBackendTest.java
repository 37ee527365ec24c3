package cuzk4j.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Prover;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.UnsatisfiedException;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.ParameterWriter;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The whole back end against the CPU back end, whose unblinded proofs it must equal. */
class CudaBackendTest {
    private static final ChainCircuit CHAIN = new ChainCircuit(37);
    private static final Circuit CIRCUIT = CHAIN.circuit;
    private static final Trapdoor TRAPDOOR = Trapdoor.fromSeed(5);
    private static final SrsSource SEEDED = new SeededSrs(TRAPDOOR);
    private static final Limits STREAMED = TestCard.cutSmall(60_000, OptionalInt.empty());

    private final Backend cpu = new CpuBackend(Workers.common());

    @TempDir
    Path directory;

    @BeforeEach
    void requireCard() {
        TestCard.require();
    }

    @Test
    void provesAsTheCpuDoesInBothLanes() {
        List<Witness> group = witnesses(2);
        try (Backend card = new CudaBackend(0, TestCard.NO_HEADROOM)) {
            for (Lane lane : Lane.values()) {
                ProvingKey key = card.load(CIRCUIT, SEEDED, lane).run();
                List<Proof> proofs = prove(key, group);

                assertThat(key.footprint().hostBytes()).isZero();
                assertThat(proofs).isEqualTo(expected(group));
                assertThat(new Verifier(key.verifyingKey())
                                .verify(
                                        proofs.getFirst(),
                                        List.of(group.getFirst().value(1))))
                        .isTrue();
            }
            assertThat(card.info().busyNanos()).isPositive();
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 1", "60000, 2, 5", "400000, 1, 13"})
    void streamedBasesAndWindowedWitnessesGiveTheSameProofs(long residentBytes, int rounds, int witnesses) {
        List<Witness> group = witnesses(witnesses);
        try (Backend card = open(TestCard.cutSmall(residentBytes, OptionalInt.of(rounds)))) {
            ProvingKey key = card.load(CIRCUIT, SEEDED, Lane.BULK).run();

            assertThat(key.footprint().deviceBytes()).isLessThanOrEqualTo(residentBytes);
            assertThat(key.footprint().hostBytes()).isPositive();
            assertThat(key.sums(group).run()).isEqualTo(cpuKey().sums(group).run());
            assertThat(key.quotient(group.getLast()).run())
                    .isEqualTo(cpuKey().quotient(group.getLast()).run());
        }
    }

    @Test
    void writesTheSameFileAsTheCpuAndProvesWithIt() {
        try (Backend card = open(STREAMED)) {
            Path path = setUp(card, "card.params");
            assertThat(path).hasSameBinaryContentAs(setUp(cpu, "cpu.params"));

            try (ParameterFile file = ParameterFile.open(path, CIRCUIT)) {
                assertThat(prove(card.load(CIRCUIT, file, Lane.BULK).run(), witnesses(1)))
                        .isEqualTo(expected(witnesses(1)));
            }
        }
    }

    @Test
    void aDamagedPointIsNamedAndItsLoadLeavesNothing() throws IOException {
        Path path = setUp(cpu, "damaged.params");
        byte[] bytes = Files.readAllBytes(path);
        bytes[bytes.length - 3 * 192 + 70] ^= 1;
        Files.write(path, bytes);
        try (Backend card = open(STREAMED);
                ParameterFile file = ParameterFile.open(path, CIRCUIT)) {
            long atStart = card.info().reservedBytes();

            assertThatThrownBy(() -> card.load(CIRCUIT, file, Lane.BULK).run())
                    .isInstanceOf(ParameterException.class)
                    .hasMessageContainingAll(
                            "damaged.params",
                            "b_g2",
                            String.valueOf(CIRCUIT.inB().size() - 3));
            card.trim();
            assertThat(card.info().reservedBytes()).isEqualTo(atStart);
        }
    }

    @Test
    void aBadWitnessNamesItsFirstRowAndTheNextProofIsRight() {
        Witness bad = CHAIN.witness(0);
        bad.set(CHAIN.copyVariable(35), Fr.ONE);
        bad.set(CHAIN.copyVariable(20), Fr.ONE);
        try (Backend card = open(STREAMED)) {
            ProvingKey key = card.load(CIRCUIT, SEEDED, Lane.BULK).run();

            assertThatThrownBy(() -> key.quotient(bad).run())
                    .isInstanceOfSatisfying(
                            UnsatisfiedException.class, e -> assertThat(e.row()).isEqualTo(CHAIN.copyRow(20)));
            assertThat(prove(key, witnesses(1))).isEqualTo(expected(witnesses(1)));
        }
    }

    @Test
    void urgentWorkRunsBetweenStepsAndAnAbandonedTaskFreesItsLane() {
        ChainCircuit small = new ChainCircuit(1);
        Witness urgent = small.witness(3);
        G1 urgentQuotient = cpu.load(small.circuit, SEEDED, Lane.URGENT)
                .run()
                .quotient(urgent)
                .run();
        Witness witness = CHAIN.witness(0);
        try (Backend card = open(STREAMED)) {
            ProvingKey key = card.load(CIRCUIT, SEEDED, Lane.BULK).run();
            ProvingKey urgentKey = card.load(small.circuit, SEEDED, Lane.URGENT).run();
            try (Task<G1> abandoned = key.quotient(CHAIN.witness(1))) {
                while (abandoned.progress() < 0.5) {
                    abandoned.step();
                }
                abandoned.step();
            }

            try (Task<G1> task = key.quotient(witness)) {
                for (int step = 0; !task.step(); step++) {
                    if (step % 64 == 5) {
                        assertThat(urgentKey.quotient(urgent).run()).isEqualTo(urgentQuotient);
                    }
                }
                assertThat(task.result()).isEqualTo(cpuKey().quotient(witness).run());
                assertThat(task.stageNanos()).containsOnlyKeys("evaluate", "ntt", "msm-h");
            }
        }
    }

    @Test
    void aSharedHostCopyOutlivesTheBackEndThatMadeIt() {
        try (Backend second = open(STREAMED)) {
            ProvingKey key;
            try (Backend first = open(STREAMED)) {
                first.load(CIRCUIT, SEEDED, Lane.BULK).run();
                key = second.load(CIRCUIT, SEEDED, Lane.BULK).run();
            }
            assertThat(prove(key, witnesses(1))).isEqualTo(expected(witnesses(1)));
        }
    }

    @Test
    void tooLittleMemoryIsRefusedAtTheStartWithBothNumbers() {
        assertThatThrownBy(() -> new CudaBackend(0, new CudaOptions(8L << 30, 0)))
                .isInstanceOfSatisfying(InsufficientMemoryException.class, e -> {
                    assertThat(e.shortfall()).isPositive();
                });
    }

    @Test
    void aMissingCardIsNamed() {
        assertThatThrownBy(() -> new CudaBackend(99, CudaOptions.DEFAULT))
                .isInstanceOf(DeviceException.class)
                .hasMessageContaining("no card 99");
    }

    private static Backend open(Limits limits) {
        return new CudaBackend(0, TestCard.NO_HEADROOM, limits);
    }

    private static List<Witness> witnesses(int count) {
        return IntStream.range(0, count).mapToObj(CHAIN::witness).toList();
    }

    private ProvingKey cpuKey() {
        return cpu.load(CIRCUIT, SEEDED, Lane.BULK).run();
    }

    private List<Proof> expected(List<Witness> group) {
        return prove(cpuKey(), group);
    }

    private static List<Proof> prove(ProvingKey key, List<Witness> group) {
        List<WitnessSums> sums = key.sums(group).run();
        return IntStream.range(0, group.size())
                .mapToObj(i -> Prover.assemble(
                        key.verifyingKey(), key.quotient(group.get(i)).run(), sums.get(i)))
                .toList();
    }

    private Path setUp(Backend backend, String name) {
        Path path = directory.resolve(name);
        try (ParameterWriter writer = new ParameterWriter(path, CIRCUIT)) {
            writer.commit(backend.setup(CIRCUIT, TRAPDOOR, writer).run());
        }
        return path;
    }
}
