package cuzk4j.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.contract.ChainFiles;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import cuzk4j.support.ReadThrottle;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bases on the card, in host memory and in the file give the CPU's proofs, also while they move or the disk fails. */
@Timeout(300)
@ExtendWith(EmulatedDriver.class)
@Tag("slow")
class MemoryTiersTest {
    private static final ChainCircuit CHAIN = new ChainCircuit(11);
    private static final Circuit CIRCUIT = CHAIN.circuit;
    private static final Witness WITNESS = CHAIN.witness(0);
    private static final Trapdoor TRAPDOOR = Trapdoor.fromSeed(5);
    private static final long ALL = 1L << 40;

    @AutoClose
    private final Backend cpu = new CpuBackend(Workers.common());

    private final ProvingKey cpuKey =
            cpu.load(CIRCUIT, new SeededSrs(TRAPDOOR), Lane.BULK).run();

    @TempDir
    Path directory;

    private volatile long readRate;
    private final PinnedCache cache = new PinnedCache(() -> ALL);

    @BeforeEach
    void requireCard() {
        TestCard.require();
    }

    @ParameterizedTest
    @CsvSource({"0, 0, false", "0, 9999999, true", "9999999, 0, true", "30000, 70000, false", "120000, 30000, true"})
    void allTiersGiveTheSameBytes(long onCard, long onHost, boolean prepared) {
        try (Backend card = open(onCard);
                BaseFile file = files().open(prepared)) {
            card.place(pinning(onHost));
            ProvingKey key = card.load(CIRCUIT, file, Lane.BULK).run();
            long all = Query.PROVING.stream()
                    .mapToLong(query -> query.bytes(CIRCUIT, prepared))
                    .sum();
            long slab = TestCard.cutSmall(0, OptionalInt.empty()).slabBytes();
            Footprint tiers = key.footprint();

            assertThat(tiers.deviceBytes()).isBetween(Math.min(all, onCard) - slab, onCard);
            assertThat(tiers.hostBytes()).isBetween(Math.min(all - tiers.deviceBytes(), onHost) - slab, onHost);
            assertThat(tiers.deviceBytes() + tiers.hostBytes() + tiers.fileBytes())
                    .isEqualTo(all);
            assertThat(ChainCircuit.prove(key, WITNESS).toBytes())
                    .isEqualTo(expected().toBytes());
        }
    }

    @Test
    void basesMoveBetweenTheHostAndTheFileWithoutALoad() {
        try (Backend card = open(20_000);
                BaseFile file = files().open(false)) {
            ProvingKey key = card.load(CIRCUIT, file, Lane.BULK).run();
            assertThat(key.footprint().hostBytes()).isZero();

            card.place(pinning(ALL));
            assertThat(ChainCircuit.prove(key, WITNESS)).isEqualTo(expected());
            while (key.footprint().fileBytes() > 0) {
                card.place(pinning(ALL));
            }

            try (Task<G1> pass = key.quotient(WITNESS)) {
                pass.step();
                card.place(pinning(0));
                assertThat(key.footprint().hostBytes()).isZero();
                assertThat(pass.run()).isEqualTo(cpuKey.quotient(WITNESS).run());
            }
            assertThat(ChainCircuit.prove(key, WITNESS)).isEqualTo(expected());
            assertThat(key.footprint().hostBytes()).isZero();
        }
    }

    @Test
    void aPassOverTheFileTakesMoreWitnessesThanOnePatternCovers() {
        List<Witness> group = IntStream.range(0, 19).mapToObj(CHAIN::witness).toList();
        try (Backend card = open(0);
                BaseFile file = files().open(false)) {
            ProvingKey key = card.load(CIRCUIT, file, Lane.BULK).run();

            assertThat(key.maxGroup()).isEqualTo(40);
            assertThat(key.sums(group).run())
                    .isEqualTo(group.stream()
                            .map(witness -> cpuKey.sums(List.of(witness)).run().getFirst())
                            .toList());
        }
    }

    @Test
    void aStuckDiskHoldsUpNeitherUrgentWorkNorAbandoningThePass() {
        try (Backend card = open(0);
                BaseFile file = files().open(false)) {
            ProvingKey key = card.load(CIRCUIT, file, Lane.BULK).run();
            ProvingKey urgent = card.load(CIRCUIT, file, Lane.URGENT).run();
            stickDisk(card);
            try (Task<G1> abandoned = key.quotient(WITNESS)) {
                stepUntilItWaits(abandoned);
                assertThat(ChainCircuit.prove(urgent, WITNESS)).isEqualTo(expected());
            }

            try (Task<G1> pass = key.quotient(WITNESS)) {
                stepUntilItWaits(pass);
                readRate = 0;
                assertThat(pass.run()).isEqualTo(cpuKey.quotient(WITNESS).run());
                assertThat(pass.stageNanos()).containsKeys(TaskStage.DISK_WAIT.label(), TaskStage.COPY_WAIT.label());
            }
        }
    }

    @Test
    void aLoadFromAStuckDiskHoldsUpNoKeyThatIsThere() {
        try (Backend card = open(ALL);
                BaseFile file = files().open(false)) {
            long atStart = card.info().reservedBytes();
            try (ProvingKey key = card.load(CIRCUIT, file, Lane.BULK).run()) {
                stickDisk(card);
                try (Task<ProvingKey> load = card.load(CIRCUIT, file, Lane.BULK)) {
                    stepUntilItWaits(load);
                    assertThat(ChainCircuit.prove(key, WITNESS)).isEqualTo(expected());
                }
            }
            card.trim();
            assertThat(card.info().reservedBytes()).isEqualTo(atStart);
        }
    }

    @Test
    void aFileThatIsShortenedUnderAKeyIsNamed() throws IOException {
        ChainFiles files = files();
        try (Backend card = open(0);
                BaseFile file = files.open(false)) {
            ProvingKey key = card.load(CIRCUIT, file, Lane.BULK).run();
            try (FileChannel channel = FileChannel.open(files.params(), StandardOpenOption.WRITE)) {
                channel.truncate(file.locate(Query.A, 5).offset());
            }

            assertThatThrownBy(() -> key.sums(List.of(WITNESS)).run())
                    .hasMessageContaining("cut short")
                    .isInstanceOfSatisfying(
                            ParameterException.class, e -> assertThat(e.path()).contains(files.params()));
            assertThat(key.quotient(WITNESS).run())
                    .isEqualTo(cpuKey.quotient(WITNESS).run());
        }
    }

    @Test
    void aMoveThatFailsIsReportedAndNotTriedAgain() throws IOException {
        ChainFiles files = files();
        try (Backend card = open(0);
                BaseFile file = files.open(false)) {
            ProvingKey key = card.load(CIRCUIT, file, Lane.BULK).run();
            byte[] whole = Files.readAllBytes(files.params());
            Files.write(files.params(), new byte[0]);
            while (key.moveFailure().isEmpty()) {
                card.place(pinning(ALL));
            }
            Files.write(files.params(), whole);

            card.place(PlacementHints.DEFAULT);
            card.place(pinning(ALL));
            assertThat(ChainCircuit.prove(key, WITNESS)).isEqualTo(expected());
            assertThat(key.footprint().fileBytes())
                    .isGreaterThan(key.footprint().hostBytes());
            assertThat(key.moveFailure().orElseThrow())
                    .hasMessageContainingAll(
                            "the file was cut short", files.params().toString());
        }
    }

    @Test
    void aSharedHostCopyOutlivesTheBackEndThatMadeIt() {
        try (Backend second = open(20_000)) {
            ProvingKey key;
            try (Backend first = open(20_000)) {
                first.load(CIRCUIT, new SeededSrs(TRAPDOOR), Lane.BULK).run();
                key = second.load(CIRCUIT, new SeededSrs(TRAPDOOR), Lane.BULK).run();
            }
            assertThat(ChainCircuit.prove(key, WITNESS)).isEqualTo(expected());
        }
    }

    @Test
    void aRefusalToPinIsOnlySlower() {
        EmulatedDriver.require();
        EmulatedDriver.refuseToPin(true);
        try (Backend card = open(0);
                BaseFile file = files().open(false)) {
            card.place(pinning(100_000));
            card.allocateHost(1000).close();
            assertThat(ChainCircuit.prove(card.load(CIRCUIT, file, Lane.BULK).run(), WITNESS))
                    .isEqualTo(expected());
        }
    }

    private Backend open(long residentBytes) {
        return TestCard.backend(0, TestCard.NO_HEADROOM, cache, TestCard.cutSmall(residentBytes, OptionalInt.empty()));
    }

    private static PlacementHints pinning(long hostBytes) {
        return new PlacementHints(Map.of(CIRCUIT, new PlacementHints.Usage(10, 1, true)), hostBytes);
    }

    private void stickDisk(Backend card) {
        readRate = 1;
        card.throttleReads(new ReadThrottle(() -> readRate));
    }

    private static void stepUntilItWaits(Task<?> task) {
        while (!task.waitsForDisk()) {
            assertThat(task.step()).isFalse();
        }
    }

    private ChainFiles files() {
        return ChainFiles.write(cpu, CIRCUIT, TRAPDOOR, directory);
    }

    private Proof expected() {
        return ChainCircuit.prove(cpuKey, WITNESS);
    }
}
