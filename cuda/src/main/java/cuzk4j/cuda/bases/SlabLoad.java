package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.GrowableBuffer;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.params.BaseFile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads slabs from a key's file onto the card and into pinned memory, on threads and streams of its own, while the card
 * goes on proving. A slab for which there is no memory after all stays in the file, which costs only speed.
 */
final class SlabLoad {
    private static final int THREADS = 6;

    /** {@code firstBad} has a word on the card for each thread, where the kernel notes a damaged point. */
    record Target(Card card, GrowableBuffer buffer, Region firstBad, PinnedCache cache) {}

    private final ReaderPool readers;
    private final BaseFile file;
    private final Target target;
    private final int threads;
    private final CancellableRead read;
    private final Queue<Slab> forCard;
    private final Queue<Slab> forHost;

    SlabLoad(ReaderPool readers, BaseFile file, Target target, List<Slab> forCard, List<Slab> forHost) {
        this.readers = readers;
        this.file = file;
        this.target = target;
        this.forCard = new ConcurrentLinkedQueue<>(forCard);
        this.forHost = new ConcurrentLinkedQueue<>(forHost);
        threads = Math.min(THREADS, forCard.size() + forHost.size());
        read = new CancellableRead(threads);
    }

    CancellableRead start() {
        for (int i = 0; i < threads; i++) {
            Region firstBad = target.firstBad().slice((long) i * Integer.BYTES, Integer.BYTES);
            Thread.ofPlatform().daemon().name("srs-reader-" + i).start(() -> read.run(() -> work(firstBad)));
        }
        return read;
    }

    private void work(Region firstBad) {
        AtomicReference<@Nullable FileReader> opened = new AtomicReference<>();
        if (!forCard.isEmpty()) {
            untilOutOfMemory(forCard, () -> {
                read.commit(() -> opened.set(new FileReader(target.card(), readers)));
                try (FileReader reader = opened.get()) {
                    if (reader != null) {
                        each(forCard, slab -> toCard(slab, reader, firstBad));
                    }
                }
            });
        }
        target.cache().awaitFreeing();
        untilOutOfMemory(forHost, () -> each(forHost, slab -> toHost(slab.id)));
    }

    private void each(Queue<Slab> slabs, Consumer<Slab> load) {
        for (Slab slab = slabs.poll(); slab != null && read.isActive(); slab = slabs.poll()) {
            load.accept(slab);
        }
    }

    private static void untilOutOfMemory(Queue<Slab> slabs, Runnable work) {
        try {
            work.run();
        } catch (InsufficientMemoryException _) {
            slabs.clear();
        }
    }

    private void toCard(Slab slab, FileReader reader, Region firstBad) {
        growFor(slab);
        Stream stream = reader.stream();
        Query query = slab.id.query();
        int each = readers.piecePoints(query);
        for (int done = 0; done < slab.id.count() && read.isActive(); done += each) {
            MemorySegment points =
                    reader.read(file, query, slab.id.first() + done, Math.min(each, slab.id.count() - done), read);
            Region to = slab.region.from((long) done * query.pointBytes());
            read.commit(() -> {
                stream.upload(points, to);
                stream.synchronize();
            });
        }
        if (read.isActive()) {
            read.commit(() -> decode(slab, stream, firstBad));
        }
    }

    private void growFor(Slab slab) {
        long end = slab.region.address()
                + slab.region.bytes()
                - target.buffer().span().address();
        List<CompletableFuture<?>> grown = new ArrayList<>();
        read.commit(() -> grown.add(target.buffer().grow(end)));
        grown.forEach(GrowableBuffer::await);
    }

    private void decode(Slab slab, Stream stream, Region firstBad) {
        SlabId id = slab.id;
        stream.fill(firstBad, 0xff);
        GroupKernels kernels = GroupKernels.of(target.card(), id.query());
        stream.launch(kernels.get("decode"), id.count(), slab.region, id.count(), id.first(), firstBad);
        int bad = stream.readInt(firstBad);
        if (bad >= 0) {
            throw file.damagedAt(id.query(), bad);
        }
        slab.onCard = true;
    }

    private void toHost(SlabId id) {
        PinnedSlab pinned = target.cache().retainToFill(id);
        if (pinned != null) {
            try {
                fill(pinned);
            } finally {
                pinned.release();
            }
        }
    }

    private void fill(PinnedSlab pinned) {
        MemorySegment points = pinned.allocate(target.card());
        Query query = pinned.id.query();
        long piece = readers.pieceBytes();
        for (long done = 0; done < points.byteSize() && !pinned.isFilled(); done += piece) {
            if (!read.isActive()) {
                return;
            }
            int first = pinned.id.first() + (int) (done / query.pointBytes());
            readers.read(file, query, first, points.asSlice(done, Math.min(piece, points.byteSize() - done)), read);
        }
        pinned.markFilled();
    }
}
