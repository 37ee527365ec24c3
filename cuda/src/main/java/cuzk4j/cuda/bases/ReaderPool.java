package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.support.ReadThrottle;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/**
 * The threads that read parameter files for one card's passes. Their buffers are the pinned ring through which streamed
 * bases go. A {@link SlabLoad} has threads of its own, so that it never delays a pass.
 */
public final class ReaderPool implements AutoCloseable {
    /** One thread copies about 3 GB/s out of the page cache, and an NVMe disk wants several reads at a time. */
    private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors() * 3L / 4, 4, 12);

    private final Card card;
    private final long pieceBytes;
    private final List<FileReader> readers = new ArrayList<>();
    private final BlockingQueue<Consumer<FileReader>> requests = new LinkedBlockingQueue<>();
    private volatile boolean closed;
    private volatile ReadThrottle throttle = ReadThrottle.UNLIMITED;

    public ReaderPool(Card card, Limits limits) {
        this.card = card;
        pieceBytes = limits.pieceBytes();
    }

    public void throttleWith(ReadThrottle shared) {
        throttle = shared;
    }

    /** It does not wait for reads that are under way. */
    @Override
    public void close() {
        closed = true;
        readers.forEach(_ -> requests.add(_ -> {}));
    }

    /** Takes what the threads need, so that a pass has nothing left to allocate. */
    public void start() {
        while (readers.size() < THREADS) {
            FileReader reader = new FileReader(card, this);
            readers.add(reader);
            Thread.ofPlatform().daemon().name("srs-stream-" + readers.size()).start(() -> serve(reader));
        }
    }

    /** Requests are begun in order. */
    void request(Consumer<FileReader> read) {
        requests.add(read);
    }

    long pieceBytes() {
        return pieceBytes;
    }

    int piecePoints(Query query) {
        return (int) (pieceBytes / query.pointBytes());
    }

    /** Fills a segment with encoded points, no faster than the throttle allows. A cancellation ends only the wait. */
    void read(BaseFile file, Query query, int first, MemorySegment into, CancellableRead read) {
        throttle.acquire(into.byteSize(), () -> closed || !read.isActive());
        file.read(query, first, into.byteSize() / query.pointBytes(), into);
    }

    private void serve(FileReader reader) {
        try (reader) {
            card.makeCurrentQuietly();
            while (!closed) {
                requests.take().accept(reader);
            }
        } catch (InterruptedException _) {
            // Nothing interrupts these threads, since that would close the file that they read.
        }
    }
}
