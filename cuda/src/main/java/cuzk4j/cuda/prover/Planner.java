package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.FileBases;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Divides a card's memory between scratch and resident bases. What does not stay resident is streamed from the host.
 *
 * <p>Scratch comes first, since a copy hides behind arithmetic and a short chunk does not. H comes first among the
 * bases, since every partition reads it, while a whole group shares one pass over the others.
 */
public record Planner(String card, Limits limits) {
    public static final List<Query> PROVING_QUERIES = List.of(Query.H, Query.L, Query.A, Query.B_G2);

    /** Left over where possible, so that other keys still find room for their tables and WinningPoSt for its bases. */
    private static final long FOR_LATER_KEYS = 1L << 30;

    /**
     * Places a key in the bulk lane, whose scratch grows or shrinks to suit all of its keys.
     *
     * @param available what may be taken beside the present scratch
     * @param queries those whose bases are loaded
     */
    public Placement bulk(
            MemoryNeeds demand, List<Query> queries, List<MemoryNeeds> loaded, long scratch, long available) {
        List<MemoryNeeds> all = new ArrayList<>(loaded);
        all.add(demand);
        long least = most(all, MemoryNeeds::leastScratch);
        long pool = available + scratch - overhead(demand);
        if (pool < least) {
            throw new InsufficientMemoryException(card, least + overhead(demand), Math.max(0, available + scratch));
        }
        long usable = (pool - FOR_LATER_KEYS) / CardMemory.PAGE * CardMemory.PAGE;
        long besideBases = (usable - bytes(demand, queries)) / CardMemory.PAGE * CardMemory.PAGE;
        long wanted = Math.clamp(besideBases, most(all, MemoryNeeds::goodScratch), most(all, MemoryNeeds::bestScratch));
        long chosen = Math.max(least, Math.min(wanted, usable));
        return place(demand, queries, chosen, Math.min(usable - chosen, limits.residentBytes()));
    }

    /** An urgent key never streams, and makes do with its lane's fixed scratch. */
    public Placement urgent(MemoryNeeds demand, long available) {
        if (demand.leastScratch() > limits.urgentBytes()) {
            throw new InsufficientMemoryException(card + "'s urgent lane", demand.leastScratch(), limits.urgentBytes());
        }
        long bases = bytes(demand, PROVING_QUERIES);
        long needed = bases + overhead(demand);
        if (needed > available) {
            throw new InsufficientMemoryException(card, needed, Math.max(0, available));
        }
        return place(demand, PROVING_QUERIES, limits.urgentBytes(), bases);
    }

    private Placement place(MemoryNeeds demand, List<Query> queries, long scratch, long room) {
        Map<Query, Long> resident = new EnumMap<>(Query.class);
        long left = Math.max(0, room);
        long onCard = 0;
        for (Query query : queries) {
            long whole = query.bytes(demand.circuit());
            long kept = whole <= left ? whole : left / limits.blockBytes() * limits.blockBytes();
            resident.put(query, kept);
            left -= kept;
            onCard += kept;
        }
        return new Placement(demand, scratch, resident, new Footprint(onCard, bytes(demand, queries) - onCard));
    }

    /** The tables, what a load borrows, and the rounding of each allocation to pages. */
    private long overhead(MemoryNeeds demand) {
        long borrowed = FileBases.stagingBytes(limits, demand.circuit());
        return demand.tableBytes() + borrowed + (PROVING_QUERIES.size() + 2) * CardMemory.PAGE;
    }

    private static long bytes(MemoryNeeds demand, List<Query> queries) {
        return queries.stream()
                .mapToLong(query -> query.bytes(demand.circuit()))
                .sum();
    }

    private static long most(List<MemoryNeeds> demands, ToLongFunction<MemoryNeeds> size) {
        return demands.stream().mapToLong(size).max().orElseThrow();
    }
}
