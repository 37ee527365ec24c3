package cuzk4j.cuda.plan;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.PlacementHints.Usage;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keys of the sizes that 32 GiB sectors have. */
class PlannerTest {
    private static final long MIB = 1 << 20;
    private static final long GIB = 1 << 30;
    private static final long LEAST = 8 * GIB + 128 * MIB;
    private static final KeyDemand POREP = demand(new Usage(1000, 100, true), 12288, 11917, 11879, 6063);
    private static final KeyDemand WINDOW_POST = demand(new Usage(4, 4, false), 12288, 11600, 8800, 16800);

    @Test
    void aLargeCardHoldsAllOfPorepAndItsBestScratchWhicheverCameFirst() {
        MemoryPlan porepFirst = place(76 * GIB, 64 * GIB, POREP, WINDOW_POST);
        MemoryPlan porepLast = place(76 * GIB, 64 * GIB, WINDOW_POST, POREP);

        assertThat(porepFirst.footprints().getFirst())
                .isEqualTo(new Footprint(POREP.needs().baseBytes(), 0, 0));
        assertThat(porepFirst.scratchBytes()).isEqualTo(LEAST + 13 * GIB);
        assertThat(porepLast.footprints()).isEqualTo(porepFirst.footprints().reversed());
    }

    @Test
    void onASmallCardTheBasesOfEveryPartitionComeBeforeMoreScratch() {
        MemoryPlan plan = place(21 * GIB, 0, POREP);

        assertThat(plan.footprints().getFirst().deviceBytes()).isEqualTo(12 * GIB);
        assertThat(plan.scratchBytes()).isBetween(LEAST, LEAST + GIB);
    }

    @Test
    void theHostTakesWhatTheCardCannotAsFarAsItsBudgetGoes() {
        Footprint ample = place(14 * GIB, 64 * GIB, POREP).footprints().getFirst();
        Footprint tight = place(14 * GIB, 6 * GIB, POREP).footprints().getFirst();

        assertThat(ample.fileBytes()).isZero();
        assertThat(tight.deviceBytes()).isEqualTo(ample.deviceBytes());
        assertThat(tight.hostBytes()).isEqualTo(6 * GIB);
    }

    @Test
    void windowPostTakesNothingFromPorepAndIsNotPinned() {
        for (long card = 9 * GIB; card < 80 * GIB; card += 700 * MIB) {
            MemoryPlan alone = place(card, 20 * GIB, POREP);
            MemoryPlan both = place(card, 20 * GIB, POREP, WINDOW_POST);

            assertThat(both.footprints().getFirst().deviceBytes())
                    .isGreaterThanOrEqualTo(alone.footprints().getFirst().deviceBytes());
            assertThat(both.footprints().getLast().hostBytes()).isZero();
        }
    }

    @Test
    void aKeyWithNoFileKeepsItsPlaceAndHasTheRestOnTheHost() {
        KeyDemand fixed = new KeyDemand(WINDOW_POST.needs(), Usage.RARE, false, OptionalLong.of(3 * GIB));

        assertThat(place(21 * GIB, 0, fixed, POREP).footprints().getFirst())
                .isEqualTo(new Footprint(3 * GIB, fixed.needs().baseBytes() - 3 * GIB, 0));
    }

    @Test
    void noLayoutExceedsWhatItWasGivenOrLosesABase() {
        Random random = new Random(3);
        for (int i = 0; i < 2000; i++) {
            List<KeyDemand> demands = Stream.generate(() -> demand(
                            new Usage(random.nextInt(1000), random.nextInt(1000), random.nextBoolean()),
                            random.longs(4, 1, 13000).toArray()))
                    .limit(random.nextInt(1, 6))
                    .toList();
            long card = random.nextLong(80 * GIB);
            long host = random.nextLong(80 * GIB);
            MemoryPlan plan = Planner.place(demands, card, host, Limits.DEFAULT);

            long extra = plan.scratchBytes() - plan.leastScratch() + plan.spareBytes();
            long pinned = 0;
            for (int k = 0; k < demands.size(); k++) {
                Footprint tiers = plan.footprints().get(k);
                assertThat(List.of(tiers.deviceBytes(), tiers.hostBytes(), tiers.fileBytes()))
                        .allMatch(bytes -> bytes >= 0);
                assertThat(tiers.deviceBytes() + tiers.hostBytes() + tiers.fileBytes())
                        .isEqualTo(demands.get(k).needs().baseBytes());
                extra += tiers.deviceBytes();
                pinned += tiers.hostBytes();
            }
            assertThat(extra).isBetween(0L, Math.max(0, card - Planner.leastBytes(demands)));
            assertThat(pinned).isLessThanOrEqualTo(host);
        }
    }

    private static MemoryPlan place(long cardBytes, long hostBytes, KeyDemand... demands) {
        return Planner.place(List.of(demands), cardBytes, hostBytes, Limits.DEFAULT);
    }

    private static KeyDemand demand(Usage usage, long... queryMib) {
        List<Long> queries =
                Arrays.stream(queryMib).mapToObj(size -> size * MIB).toList();
        return new KeyDemand(
                new MemoryNeeds((161 + queryMib[1] % 7) * MIB, LEAST, 4 * GIB, queries),
                usage,
                true,
                OptionalLong.empty());
    }
}
