package cuzk4j.cuda.bases;

import static java.util.Objects.requireNonNull;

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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All bases of one key on one card, as a sequence of slabs: H, L, A, B. The first slabs are on the card. Each of the
 * others is fetched for every pass, from the {@link PinnedCache} if it is there, and otherwise from the file. It belongs
 * to the card's thread.
 */
public final class KeyBases implements AutoCloseable {
    /** Where a load's threads note damaged points. */
    public static final int CHECK_BYTES = 256;

    /** A slab that a seeded set-up has to make. {@code keep} is given a buffer that holds it, if it is not resident. */
    public record Missing(int first, int count, Region resident, Consumer<Region> keep) {}

    private final Card card;
    private final ReaderPool readers;
    private final PinnedCache cache;
    private final HostCopies copies;
    private final SrsSource source;
    private final GrowableBuffer buffer;
    private final long start;
    private final List<Slab> slabs = new ArrayList<>();
    private int cardSlabs;
    private int hostSlabs;
    private @Nullable CancellableRead load;

    /** The bases lie in {@code buffer} from byte {@code start} on, after {@link #CHECK_BYTES} that loads use. */
    public KeyBases(
            Card card,
            ReaderPool readers,
            PinnedCache cache,
            Limits limits,
            SrsSource source,
            Circuit circuit,
            GrowableBuffer buffer,
            long start) {
        this.card = card;
        this.readers = readers;
        this.source = source;
        this.cache = cache;
        copies = new HostCopies(card, cache);
        this.buffer = buffer;
        this.start = start;
        long offset = start;
        for (Query query : Query.PROVING) {
            int size = query.size(circuit, source.prepared());
            int each = (int) (limits.slabBytes() / query.pointBytes());
            for (int first = 0; first < size; first += each) {
                SlabId id = new SlabId(source, circuit, query, first, Math.min(each, size - first));
                slabs.add(new Slab(id, buffer.span().slice(offset, id.bytes())));
                offset += id.bytes();
            }
        }
    }

    /** One query, for a pass. What is on the card now stays there until the next {@link #setTarget}. */
    public Bases of(Query query) {
        int resident = residentSlabs();
        Region points = Region.NONE;
        List<SlabId> streamed = new ArrayList<>();
        for (int i = 0; i < slabs.size(); i++) {
            Slab slab = slabs.get(i);
            if (slab.id.query() == query && i < resident) {
                long address = slab.id.first() == 0 ? slab.region.address() : points.address();
                points = new Region(address, points.bytes() + slab.id.bytes());
            } else if (slab.id.query() == query) {
                streamed.add(slab.id);
            }
        }
        BaseFile file = source instanceof BaseFile opened ? opened : null;
        return new Bases(card, query, points, streamed, new Bases.Origin(copies, readers, file));
    }

    /** Any thread may ask. */
    public Footprint footprint() {
        int resident = residentSlabs();
        long onHost = bytes(slabs.subList(resident, slabs.size()).stream()
                .filter(slab -> cache.holds(slab.id))
                .toList());
        long onCard = bytes(slabs.subList(0, resident));
        return new Footprint(onCard, onHost, bytes(slabs) - onCard - onHost);
    }

    /**
     * Says how many bytes of bases belong on the card, and how many of the next ones may be pinned. Both are rounded down
     * to whole slabs. What no longer belongs on the card leaves it at once, so no task may be open.
     */
    public void setTarget(Footprint target) {
        int onCard = slabsIn(target.deviceBytes());
        int onHost = slabsIn(target.deviceBytes() + target.hostBytes()) - onCard;
        if (onCard != cardSlabs || onHost != hostSlabs) {
            cancelLoad();
            cardSlabs = onCard;
            hostSlabs = onHost;
            slabs.subList(onCard, slabs.size()).forEach(slab -> slab.onCard = false);
            buffer.shrink(bufferBytes());
        }
    }

    /** What to ask of the {@link PinnedCache}, given how often each query is read. */
    public Stream<PinnedCache.Request> pinRequests(ToDoubleFunction<Query> reads) {
        return forHost().stream().map(slab -> new PinnedCache.Request(slab.id, reads.applyAsDouble(slab.id.query())));
    }

    /** Lets go of the pinned slabs that the card has finished copying, so that they can be evicted. */
    public void releaseCopiedSlabs() {
        copies.releaseFinished();
    }

    /** How far the buffer reaches when all slabs are where they are meant to be. */
    public long bufferBytes() {
        return start + bytes(slabs.subList(0, cardSlabs));
    }

    /** Starts reading the slabs that have not reached their tier, if that is {@linkplain #needsLoad needed}. */
    public void load() {
        if (source instanceof BaseFile file && needsLoad()) {
            Region firstBad = buffer.span().slice(start - CHECK_BYTES, CHECK_BYTES);
            SlabLoad.Target target = new SlabLoad.Target(card, buffer, firstBad, cache);
            load = new SlabLoad(readers, file, target, missingOnCard(), missingOnHost()).start();
        }
    }

    /** Whether the last load has ended, after waiting at most so long. Throws if it failed. */
    public boolean awaitLoad(Duration timeout) {
        return load == null || load.await(timeout);
    }

    /** Whether some slabs have not reached their tier, no load is running, and none has failed. */
    public boolean needsLoad() {
        return (load == null || (!load.isRunning() && failure().isEmpty()))
                && !(missingOnCard().isEmpty() && missingOnHost().isEmpty());
    }

    /** Why a load failed. No other is started after that. */
    public Optional<RuntimeException> failure() {
        return Optional.ofNullable(load).flatMap(CancellableRead::failure);
    }

    /** The share of the slabs that have reached their tier, among those that have to be read. */
    public double progress() {
        long admitted =
                forHost().stream().filter(slab -> cache.find(slab.id) != null).count();
        return 1 - (double) (missingOnCard().size() + missingOnHost().size()) / Math.max(1, cardSlabs + admitted);
    }

    /** For a key with no file: the slabs of a query that the set-up must make. They count as made from here on. */
    public List<Missing> missing(Query query) {
        List<Missing> missing = new ArrayList<>();
        for (int i = 0; i < slabs.size(); i++) {
            Slab slab = slabs.get(i);
            SlabId id = slab.id;
            if (id.query() == query && i < cardSlabs) {
                slab.onCard = true;
                missing.add(new Missing(id.first(), id.count(), slab.region, _ -> {}));
            } else if (id.query() == query) {
                PinnedSlab pinned = requireNonNull(cache.find(id));
                if (!pinned.isFilled()) {
                    missing.add(new Missing(id.first(), id.count(), Region.NONE, points -> keep(points, pinned)));
                }
            }
        }
        return missing;
    }

    /** No task may be open. The caller closes the buffer. */
    @Override
    public void close() {
        cancelLoad();
        copies.releaseFinished();
    }

    private void keep(Region points, PinnedSlab pinned) {
        GroupKernels.of(card, pinned.id.query()).downloadEncoded(points, pinned.allocate(card));
        pinned.markFilled();
    }

    private List<Slab> forHost() {
        return slabs.subList(cardSlabs, cardSlabs + hostSlabs);
    }

    private List<Slab> missingOnCard() {
        return slabs.subList(0, cardSlabs).stream().filter(slab -> !slab.onCard).toList();
    }

    private List<Slab> missingOnHost() {
        return forHost().stream()
                .filter(slab -> cache.find(slab.id) != null && !cache.holds(slab.id))
                .toList();
    }

    /** Slabs arrive in any order, but a pass uses only those before the first gap. */
    private int residentSlabs() {
        return (int) slabs.stream().takeWhile(slab -> slab.onCard).count();
    }

    private int slabsIn(long bytes) {
        int count = 0;
        for (long left = bytes; count < slabs.size() && slabs.get(count).id.bytes() <= left; count++) {
            left -= slabs.get(count).id.bytes();
        }
        return count;
    }

    /** A failure is remembered, unless it comes after the cancellation. */
    private void cancelLoad() {
        if (load != null) {
            load.cancel();
            load = failure().isPresent() ? load : null;
        }
    }

    private static long bytes(List<Slab> some) {
        return some.stream().mapToLong(slab -> slab.id.bytes()).sum();
    }
}
