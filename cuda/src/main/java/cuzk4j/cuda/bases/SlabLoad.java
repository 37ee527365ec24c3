package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.GrowableBuffer;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads slabs from a key's file into their homes, on threads and streams of its own, while the card goes on proving. A
 * slab for which there is no memory after all stays in the file, which costs only speed.
 */
final class SlabLoad {
    private static final int THREADS = 6;

    /** {@code checks} has a word on the card for each thread. */
    record Source(
            Card card,
            ReaderPool readers,
            BaseFile file,
            Circuit circuit,
            GrowableBuffer buffer,
            Region checks,
            long hostLimit) {}

    private final Source source;
    private final CancellableRead read;
    private final Queue<Slab> forCard;
    private final Queue<Slab> forHost;

    /** Starts reading. */
    SlabLoad(Source source, List<Slab> forCard, List<Slab> forHost) {
        this.source = source;
        this.forCard = new ConcurrentLinkedQueue<>(forCard);
        this.forHost = new ConcurrentLinkedQueue<>(forHost);
        int threads = Math.min(THREADS, forCard.size() + forHost.size());
        read = new CancellableRead(threads);
        for (int i = 0; i < threads; i++) {
            Region firstBad = source.checks().slice((long) i * Integer.BYTES, Integer.BYTES);
            Thread.ofPlatform().daemon().name("srs-reader-" + i).start(() -> read.run(() -> work(firstBad)));
        }
    }

    boolean await(Duration timeout) {
        return read.await(timeout);
    }

    boolean isRunning() {
        return read.isRunning();
    }

    void stop() {
        read.cancel();
    }

    private void work(Region firstBad) {
        AtomicReference<@Nullable FileReader> opened = new AtomicReference<>();
        if (!forCard.isEmpty()) {
            untilOutOfMemory(forCard, () -> {
                read.commit(() -> opened.set(new FileReader(source.card(), source.readers())));
                try (FileReader reader = opened.get()) {
                    if (reader != null) {
                        each(forCard, slab -> toCard(slab, reader, firstBad));
                    }
                }
            });
        }
        PinnedSlab.awaitFreeing();
        untilOutOfMemory(forHost, () -> each(forHost, this::toHost));
    }

    private void each(Queue<Slab> slabs, Consumer<Slab> bring) {
        for (Slab slab = slabs.poll(); slab != null && read.isActive(); slab = slabs.poll()) {
            bring.accept(slab);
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
        int each = source.readers().piecePoints(slab.query);
        for (int done = 0; done < slab.count && read.isActive(); done += each) {
            MemorySegment points =
                    reader.read(source.file(), slab.query, slab.first + done, Math.min(each, slab.count - done));
            Region to = slab.region.from((long) done * slab.query.pointBytes());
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
        long end = slab.region.address() + slab.bytes() - source.buffer().span().address();
        List<CompletableFuture<?>> grown = new ArrayList<>();
        read.commit(() -> grown.add(source.buffer().grow(end)));
        grown.forEach(GrowableBuffer::await);
    }

    private void decode(Slab slab, Stream stream, Region firstBad) {
        stream.fill(firstBad, 0xff);
        GroupKernels kernels = GroupKernels.of(source.card(), slab.query);
        stream.launch(kernels.get("decode"), slab.count, slab.region, slab.count, slab.first, firstBad);
        int bad = stream.readInt(firstBad);
        if (bad >= 0) {
            throw source.file().damagedAt(slab.query, bad);
        }
        slab.onCard = true;
    }

    private void toHost(Slab slab) {
        AtomicReference<@Nullable PinnedSlab> joined = new AtomicReference<>();
        read.commit(() -> joined.set(join(slab)));
        PinnedSlab host = joined.get();
        if (host != null) {
            try {
                read(slab, host);
            } finally {
                host.endWriting();
            }
        }
    }

    private @Nullable PinnedSlab join(Slab slab) {
        PinnedSlab host = slab.host;
        if (host == null) {
            PinnedSlab.Key key =
                    new PinnedSlab.Key(source.file(), source.circuit(), slab.query, slab.first, slab.count);
            host = PinnedSlab.share(key, source.hostLimit()).orElse(null);
            slab.host = host;
        }
        if (host != null) {
            host.beginWriting();
        }
        return host;
    }

    private void read(Slab slab, PinnedSlab host) {
        MemorySegment points = host.segment(source.card());
        long piece = source.readers().pieceBytes();
        for (long done = 0; done < points.byteSize() && !host.isFilled(); done += piece) {
            if (!read.isActive()) {
                return;
            }
            int first = slab.first + (int) (done / slab.query.pointBytes());
            source.readers()
                    .read(
                            source.file(),
                            slab.query,
                            first,
                            points.asSlice(done, Math.min(piece, points.byteSize() - done)));
        }
        host.markFilled();
    }
}
