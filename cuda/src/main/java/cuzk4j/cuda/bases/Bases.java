package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.params.BaseFile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bases of one query, as one pass finds them. The first are resident and decoded, and the rest must be fetched. */
public final class Bases {
    /** Bases that are not on the card. Without a {@code copy} in host memory, they are only in the file. */
    record Part(int first, int count, @Nullable MemorySegment copy) {}

    record Origin(ReaderPool readers, BaseFile file) {}

    private final Card card;
    private final Query query;
    private final Region resident;
    private final List<Part> streamed;
    private final @Nullable Origin origin;

    Bases(Card card, Query query, Region resident, List<Part> streamed, @Nullable Origin origin) {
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
        return residentCount() + streamed.stream().mapToInt(Part::count).sum();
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
                .filter(part -> part.first() < first + length && first < part.first() + part.count())
                .map(part -> cut(part, first, first + length))
                .toList();
        return new Transfer(card, query, parts, origin, to);
    }

    /** What to throw when a fetched point is not on the curve. */
    public RuntimeException damagedAt(int index) {
        return origin != null
                ? origin.file().damagedAt(query, index)
                : new DeviceException("Point " + index + " of " + query.label() + " was damaged in host memory", false);
    }

    private Part cut(Part part, int first, int end) {
        int from = Math.max(first, part.first());
        int count = Math.min(end, part.first() + part.count()) - from;
        MemorySegment copy = part.copy();
        long size = query.pointBytes();
        return new Part(from, count, copy == null ? null : copy.asSlice((from - part.first()) * size, count * size));
    }
}
