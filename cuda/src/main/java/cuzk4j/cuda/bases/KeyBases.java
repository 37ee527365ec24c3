package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.GrowableBuffer;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All bases of one key, as one row of slabs: H, L, A, B. The first slabs are on the card, the next in host memory, and
 * the rest only in the file. The card's thread changes it, and a {@link SlabLoad} brings slabs to their homes.
 */
public final class KeyBases implements AutoCloseable {
    /** Where a load's threads note damaged points. */
    public static final int CHECK_BYTES = 256;

    /** A slab that a seeded set-up has to make. {@code keep} is given a buffer that holds it, if it is not resident. */
    public record Missing(int first, int count, Region resident, Consumer<Region> keep) {}

    private final Card card;
    private final ReaderPool readers;
    private final SrsSource source;
    private final Circuit circuit;
    private final GrowableBuffer buffer;
    private final long start;
    private final List<Slab> slabs = new ArrayList<>();
    private int cardSlabs;
    private int hostSlabs;
    private @Nullable SlabLoad load;

    /** The bases lie in {@code buffer} from byte {@code start} on, after {@link #CHECK_BYTES} that loads use. */
    public KeyBases(
            Card card,
            ReaderPool readers,
            Limits limits,
            SrsSource source,
            Circuit circuit,
            GrowableBuffer buffer,
            long start) {
        this.card = card;
        this.readers = readers;
        this.source = source;
        this.circuit = circuit;
        this.buffer = buffer;
        this.start = start;
        long offset = start;
        for (Query query : Query.PROVING) {
            int size = query.size(circuit, source.prepared());
            int each = (int) (limits.slabBytes() / query.pointBytes());
            for (int first = 0; first < size; first += each) {
                int count = Math.min(each, size - first);
                slabs.add(
                        new Slab(query, first, count, buffer.span().slice(offset, (long) count * query.pointBytes())));
                offset += slabs.getLast().bytes();
            }
        }
    }

    /** One query as it is now. That holds until the next {@link #setTarget}, since a load only adds homes. */
    public Bases of(Query query) {
        int resident = residentSlabs();
        Region points = Region.NONE;
        List<Bases.Part> streamed = new ArrayList<>();
        for (int i = 0; i < slabs.size(); i++) {
            Slab slab = slabs.get(i);
            if (slab.query == query && i < resident) {
                long address = slab.first == 0 ? slab.region.address() : points.address();
                points = new Region(address, points.bytes() + slab.bytes());
            } else if (slab.query == query) {
                PinnedSlab host = slab.filledHost();
                MemorySegment copy = host == null ? null : host.segment(card);
                streamed.add(new Bases.Part(slab.first, slab.count, copy));
            }
        }
        return new Bases(
                card,
                query,
                points,
                streamed,
                source instanceof BaseFile file ? new Bases.Origin(readers, file) : null);
    }

    /** Any thread may ask. */
    public Footprint footprint() {
        int resident = residentSlabs();
        long onHost = bytes(slabs.subList(resident, slabs.size()).stream()
                .filter(slab -> slab.filledHost() != null)
                .toList());
        long onCard = bytes(slabs.subList(0, resident));
        return new Footprint(onCard, onHost, bytes(slabs) - onCard - onHost);
    }

    /**
     * Takes slabs out of homes that they are to leave, at once. No task may be reading them. Sizes are rounded down to
     * whole slabs.
     */
    public void setTarget(Footprint target) {
        int onCard = slabsIn(target.deviceBytes());
        int onHost = slabsIn(target.deviceBytes() + target.hostBytes()) - onCard;
        if (onCard != cardSlabs || onHost != hostSlabs) {
            cancelLoad();
            cardSlabs = onCard;
            hostSlabs = onHost;
            slabs.subList(onCard, slabs.size()).forEach(slab -> slab.onCard = false);
            slabs.subList(0, onCard).forEach(Slab::releaseHost);
            slabs.subList(onCard + onHost, slabs.size()).forEach(Slab::releaseHost);
            buffer.shrink(bufferBytes());
        }
    }

    /** How far the buffer reaches when all slabs are where they are meant to be. */
    public long bufferBytes() {
        return start + bytes(slabs.subList(0, cardSlabs));
    }

    /** Starts reading the slabs that are not in their homes yet, unless that is under way. */
    public void load(long hostLimit) {
        if (source instanceof BaseFile file && isStalled()) {
            cancelLoad();
            Region checks = buffer.span().slice(start - CHECK_BYTES, CHECK_BYTES);
            SlabLoad.Source source = new SlabLoad.Source(card, readers, file, circuit, buffer, checks, hostLimit);
            load = new SlabLoad(source, missingOnCard(), missingOnHost());
        }
    }

    /** Whether the last load has ended, after waiting at most so long. Throws if it met a fault. */
    public boolean awaitLoad(Duration timeout) {
        return load == null || load.await(timeout);
    }

    /** Whether some slabs are not in their homes, and nothing is bringing them. */
    public boolean isStalled() {
        return (load == null || !load.isRunning())
                && !(missingOnCard().isEmpty() && missingOnHost().isEmpty());
    }

    /** The share of the slabs that are in their homes, among those that have to be read. */
    public double progress() {
        return 1 - (double) (missingOnCard().size() + missingOnHost().size()) / Math.max(1, cardSlabs + hostSlabs);
    }

    /** For a key with no file: the slabs of a query that the set-up must make. They count as made from here on. */
    public List<Missing> missing(Query query) {
        List<Missing> missing = new ArrayList<>();
        for (int i = 0; i < slabs.size(); i++) {
            Slab slab = slabs.get(i);
            if (slab.query == query && i < cardSlabs) {
                slab.onCard = true;
                missing.add(new Missing(slab.first, slab.count, slab.region, _ -> {}));
            } else if (slab.query == query) {
                PinnedSlab.Key key = new PinnedSlab.Key(source, circuit, query, slab.first, slab.count);
                PinnedSlab host = PinnedSlab.share(key, Long.MAX_VALUE).orElseThrow();
                slab.host = host;
                if (!host.isFilled()) {
                    missing.add(new Missing(slab.first, slab.count, Region.NONE, points -> keep(slab, points, host)));
                }
            }
        }
        return missing;
    }

    /** The buffer is its owner's to close. */
    @Override
    public void close() {
        cancelLoad();
        slabs.forEach(Slab::releaseHost);
    }

    private void keep(Slab slab, Region points, PinnedSlab host) {
        GroupKernels.of(card, slab.query).downloadEncoded(points, host.segment(card));
        host.markFilled();
    }

    private List<Slab> missingOnCard() {
        return slabs.subList(0, cardSlabs).stream().filter(slab -> !slab.onCard).toList();
    }

    private List<Slab> missingOnHost() {
        return slabs.subList(cardSlabs, cardSlabs + hostSlabs).stream()
                .filter(slab -> slab.filledHost() == null)
                .toList();
    }

    /** Slabs arrive in any order, but a pass uses only those before the first gap. */
    private int residentSlabs() {
        return (int) slabs.stream().takeWhile(slab -> slab.onCard).count();
    }

    private int slabsIn(long bytes) {
        int count = 0;
        for (long left = bytes; count < slabs.size() && slabs.get(count).bytes() <= left; count++) {
            left -= slabs.get(count).bytes();
        }
        return count;
    }

    private void cancelLoad() {
        if (load != null) {
            load.stop();
            load = null;
        }
    }

    private static long bytes(List<Slab> some) {
        return some.stream().mapToLong(Slab::bytes).sum();
    }
}
