package cuzk4j.cuda.bases;

import static java.util.Objects.requireNonNull;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.params.BaseFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bases of one query, as one pass finds them. The first are resident and decoded, and the rest must be fetched. */
public final class Bases {
    /** Some of a slab's bases. */
    record Part(SlabId slab, int first, int count) {}

    /** Where bases that are not on the card come from. Those of a seed have no file, and are always in the cache. */
    record Origin(
            HostCopies copies, ReaderPool readers, @Nullable BaseFile file) {}

    private final Card card;
    private final Query query;
    private final Region resident;
    private final List<SlabId> streamed;
    private final @Nullable Origin origin;

    Bases(Card card, Query query, Region resident, List<SlabId> streamed, @Nullable Origin origin) {
        this.card = card;
        this.query = query;
        this.resident = resident;
        this.streamed = streamed;
        this.origin = origin;
    }

    public static Bases allResident(Card card, Query query, Region points) {
        return new Bases(card, query, points, List.of(), null);
    }

    public Query query() {
        return query;
    }

    public int count() {
        return residentCount() + streamed.stream().mapToInt(SlabId::count).sum();
    }

    public int residentCount() {
        return (int) (resident.bytes() / query.pointBytes());
    }

    public Region resident(int first, int length) {
        return resident.slice((long) first * query.pointBytes(), (long) length * query.pointBytes());
    }

    /** Begins to bring encoded bases to the card. They overwrite {@code to} once the work queued so far is done. */
    public Transfer fetch(int first, int length, Region to) {
        List<Part> parts = streamed.stream()
                .filter(slab -> slab.first() < first + length && first < slab.first() + slab.count())
                .map(slab -> cut(slab, first, first + length))
                .toList();
        return new Transfer(card, query, parts, requireNonNull(origin), to);
    }

    /** What to throw when a fetched point is not on the curve. */
    public RuntimeException damagedAt(int index) {
        BaseFile file = requireNonNull(origin).file();
        return file != null
                ? file.damagedAt(query, index)
                : new DeviceException("Point " + index + " of " + query.label() + " was damaged in host memory", false);
    }

    private static Part cut(SlabId slab, int first, int end) {
        int from = Math.max(first, slab.first());
        return new Part(slab, from, Math.min(end, slab.first() + slab.count()) - from);
    }
}
