package cuzk4j.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.contract.ChainFiles;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Witness;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Cards share one allowance of pinned memory, which follows what the host has idle. */
@Timeout(300)
@ExtendWith(EmulatedDriver.class)
class PinnedCacheTest {
    private static final ChainCircuit CHAIN = new ChainCircuit(11);
    private static final Witness WITNESS = CHAIN.witness(0);
    private static final long SLAB = TestCard.cutSmall(0, OptionalInt.empty()).slabBytes();
    private static final long GIB = 1L << 30;

    /** What the host would have idle if nothing were pinned. */
    private volatile long hostBytes = 100 * GIB;

    private final PinnedCache cache = new PinnedCache(() -> hostBytes - this.cache.pinnedBytes());
    private BaseFile file;
    private G1 expected;

    @BeforeEach
    void writeFile(@TempDir Path directory) {
        TestCard.require();
        try (Backend cpu = new CpuBackend(Workers.common())) {
            file = ChainFiles.write(cpu, CHAIN.circuit, Trapdoor.fromSeed(5), directory)
                    .open(false);
            expected = cpu.load(CHAIN.circuit, file, Lane.BULK)
                    .run()
                    .quotient(WITNESS)
                    .run();
        }
    }

    @AfterEach
    void allIsFreed() {
        if (file != null) {
            file.close();
        }
        until(() -> cache.pinnedBytes() == 0);
    }

    @Test
    void cardsOfOneSizeShareTheirCopies() {
        EmulatedDriver.require();
        try (Backend first = open(0, 0);
                Backend second = open(1, 0)) {
            ProvingKey one = load(first, 5 * SLAB);
            ProvingKey other = load(second, 5 * SLAB);

            assertThat(cache.pinnedBytes()).isEqualTo(5 * SLAB);
            assertThat(one.footprint()).isEqualTo(other.footprint());
            assertThat(other.footprint().hostBytes()).isEqualTo(5 * SLAB);
            assertThat(other.quotient(WITNESS).run()).isEqualTo(expected);
        }
    }

    @Test
    void cardsThatWantOtherBasesStayWithinOneAllowance() {
        EmulatedDriver.require();
        try (Backend small = open(0, 0);
                Backend large = open(1, 3 * SLAB)) {
            ProvingKey one = load(small, 3 * SLAB);
            ProvingKey other = load(large, 3 * SLAB);

            assertThat(cache.pinnedBytes()).isBetween(2 * SLAB, 3 * SLAB);
            assertThat(one.footprint().hostBytes()).isEqualTo(cache.pinnedBytes());
            assertThat(other.footprint().hostBytes()).isEqualTo(cache.pinnedBytes());
            assertThat(one.quotient(WITNESS).run()).isEqualTo(expected);
            assertThat(other.quotient(WITNESS).run()).isEqualTo(expected);
        }
    }

    @Test
    void onlyIdleMemoryIsPinnedAndMoreWhenItReturns() {
        hostBytes = GIB + 2 * SLAB;
        try (Backend card = open(0, 0)) {
            ProvingKey key = load(card, GIB);
            assertThat(key.footprint().hostBytes()).isEqualTo(2 * SLAB);

            hostBytes = 100 * GIB;
            until(() -> {
                card.place(pinning(GIB));
                return key.footprint().fileBytes() == 0;
            });
            assertThat(key.quotient(WITNESS).run()).isEqualTo(expected);
        }
    }

    @Test
    void aProcessThatGrowsGetsTheMemoryBackInTheMiddleOfAPassWithNoHelpFromTheCard() {
        try (Backend card = open(0, 0)) {
            ProvingKey key = load(card, GIB);
            assertThat(key.footprint().fileBytes()).isZero();
            try (Task<G1> pass = key.quotient(WITNESS)) {
                pass.step();
                hostBytes = 3 * SLAB;
                until(() -> key.footprint().hostBytes() == 3 * SLAB);
                hostBytes = -GIB;
                until(() -> key.footprint().hostBytes() == 0 && cache.pinnedBytes() <= 3 * SLAB);
                assertThat(pass.run()).isEqualTo(expected);
            }
        }
    }

    @Test
    void anEvictedSlabIsKeptUntilTheCardHasCopiedIt() {
        EmulatedDriver.require();
        try (Backend card = open(0, 0)) {
            ProvingKey key = load(card, GIB);
            long quotientBytes = Query.H.bytes(CHAIN.circuit);
            EmulatedDriver.keepEventsPending(0, true);
            key.quotient(WITNESS).run();

            card.place(pinning(0));
            until(() -> cache.pinnedBytes() == quotientBytes);
            EmulatedDriver.keepEventsPending(0, false);
            card.place(pinning(0));
            until(() -> cache.pinnedBytes() == 0);
            assertThat(key.quotient(WITNESS).run()).isEqualTo(expected);
        }
    }

    private Backend open(int ordinal, long residentBytes) {
        return TestCard.backend(
                ordinal, TestCard.NO_HEADROOM, cache, TestCard.cutSmall(residentBytes, OptionalInt.empty()));
    }

    private ProvingKey load(Backend card, long allowance) {
        card.place(pinning(allowance));
        return card.load(CHAIN.circuit, file, Lane.BULK).run();
    }

    private static PlacementHints pinning(long hostBytes) {
        return new PlacementHints(Map.of(CHAIN.circuit, new PlacementHints.Usage(10, 1, true)), hostBytes);
    }

    private static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.interrupted()).as("out of time").isFalse();
            LockSupport.parkNanos(1_000_000);
        }
    }
}
