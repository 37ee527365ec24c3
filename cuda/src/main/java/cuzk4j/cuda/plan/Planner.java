package cuzk4j.cuda.plan;

import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.Footprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Divides a card's memory among all keys of the bulk lane at once, and then the host's. The tables and the least
 * scratch come first. Each further byte goes to the use where it saves most time. A byte of bases saves one fetch each time that it is read.
 */
public final class Planner {
    /** The urgent lane's scratch, which does not change. */
    public static final long URGENT_SCRATCH = 192 << 20;

    /** Held from the start, for the keys of WinningPoSt and of the known-answer test. */
    public static final long URGENT_KEYS = 256 << 20;

    /** The tables of PoRep, SnapDeals and WindowPoSt at full size fit into this together. */
    private static final long ALL_TABLES = 576 << 20;

    /** What a byte of scratch saves a quotient, against a byte of H: up to the good size, and beyond it. */
    private static final double GOOD_SCRATCH_WORTH = 0.5;

    private static final double BEST_SCRATCH_WORTH = 0.03;

    /** Extends the bases of demand number {@code demand}, or the scratch if that is negative, to {@code bytes}. */
    private record Bid(double worth, int demand, long bytes) {}

    private final List<KeyDemand> demands;
    private final Limits limits;
    private final long[] onCard;
    private final long[] onHost;

    private Planner(List<KeyDemand> demands, Limits limits) {
        this.demands = demands;
        this.limits = limits;
        onCard = demands.stream()
                .mapToLong(demand -> demand.fixedBytes().orElse(0))
                .toArray();
        onHost = new long[demands.size()];
    }

    /** The card memory without which these keys cannot all be loaded. */
    public static long leastBytes(List<KeyDemand> demands) {
        long fixed = demands.stream()
                .mapToLong(demand -> CardMemory.rounded(demand.fixedBytes().orElse(0)))
                .sum();
        return most(demands, MemoryNeeds::leastScratch) + tableBytes(demands) + fixed;
    }

    /**
     * Places the keys.
     *
     * @param cardBytes for the bulk lane. The plan takes {@link #leastBytes} even if that is more.
     * @param hostBytes for bases that have a file
     */
    public static MemoryPlan place(List<KeyDemand> demands, long cardBytes, long hostBytes, Limits limits) {
        return new Planner(demands, limits).place(Math.max(0, cardBytes - leastBytes(demands)), hostBytes);
    }

    private MemoryPlan place(long cardBytes, long hostBytes) {
        long least = most(demands, MemoryNeeds::leastScratch);
        long spare = demands.isEmpty() ? 0 : wholePages(Math.clamp(ALL_TABLES - tableBytes(demands), 0, cardBytes));
        long scratch = least;
        long cardLeft = cardBytes - spare;
        List<Bid> bids = bids();
        for (Bid bid : bids) {
            if (bid.demand() < 0) {
                long more = wholePages(Math.clamp(bid.bytes() - scratch, 0, cardLeft));
                scratch += more;
                cardLeft -= more;
            } else if (demands.get(bid.demand()).fixedBytes().isEmpty()) {
                long held = CardMemory.rounded(onCard[bid.demand()]);
                long most = Math.min(held + wholePages(cardLeft), limits.residentBytes());
                onCard[bid.demand()] += extension(bid, most - onCard[bid.demand()]);
                cardLeft -= CardMemory.rounded(onCard[bid.demand()]) - held;
            }
        }
        long hostLeft = hostBytes;
        for (Bid bid : bids) {
            if (bid.demand() >= 0 && demands.get(bid.demand()).usage().pinned()) {
                long more = extension(bid, hostLeft);
                onHost[bid.demand()] += more;
                hostLeft -= more;
            }
        }
        return new MemoryPlan(
                least,
                scratch,
                spare,
                IntStream.range(0, demands.size()).mapToObj(this::footprint).toList());
    }

    /** By worth, the highest first. The sort is stable, so among equals the key that was loaded first wins. */
    private List<Bid> bids() {
        List<Bid> bids = new ArrayList<>();
        for (int i = 0; i < demands.size(); i++) {
            MemoryNeeds needs = demands.get(i).needs();
            double quotients = demands.get(i).reads(Query.H);
            bids.add(new Bid(quotients, i, needs.quotientBytes()));
            bids.add(new Bid(demands.get(i).reads(Query.L), i, needs.baseBytes()));
            bids.add(new Bid(quotients * GOOD_SCRATCH_WORTH, -1, needs.goodScratch()));
            bids.add(new Bid(quotients * BEST_SCRATCH_WORTH, -1, needs.bestScratch()));
        }
        bids.sort(Comparator.comparingDouble(Bid::worth).reversed());
        return bids;
    }

    /** How many more of a key's bases a bid gets out of {@code room}. */
    private long extension(Bid bid, long room) {
        long placed = onCard[bid.demand()] + onHost[bid.demand()];
        long reach = placed + Math.clamp(bid.bytes() - placed, 0, Math.max(0, room));
        return Math.max(0, demands.get(bid.demand()).needs().wholeSlabs(reach, limits.slabBytes()) - placed);
    }

    private Footprint footprint(int demand) {
        long rest = demands.get(demand).needs().baseBytes() - onCard[demand];
        long host = demands.get(demand).hasFile() ? onHost[demand] : rest;
        return new Footprint(onCard[demand], host, rest - host);
    }

    private static long tableBytes(List<KeyDemand> demands) {
        return demands.stream()
                .mapToLong(demand -> CardMemory.rounded(demand.needs().tableBytes()))
                .sum();
    }

    private static long most(List<KeyDemand> demands, ToLongFunction<MemoryNeeds> size) {
        return demands.stream().map(KeyDemand::needs).mapToLong(size).max().orElse(0);
    }

    private static long wholePages(long bytes) {
        return bytes / CardMemory.PAGE * CardMemory.PAGE;
    }
}
