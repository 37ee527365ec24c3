package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.BaseFile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * One card's way to parameter files. Its threads read for the passes, and their buffers are the pinned ring through
 * which streamed bases go. Loads bring threads of their own, so that they never stand in a pass's way.
 */
public final class ReaderPool implements AutoCloseable {
    /** One thread copies about 3 GB/s out of the page cache, and an NVMe disk wants several reads at a time. */
    private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors() * 3L / 4, 4, 12);

    private static final long LONGEST_NAP_NANOS = 50_000_000;

    private final Card card;
    private final long pieceBytes;
    private final List<FileReader> readers = new ArrayList<>();
    private final BlockingQueue<Consumer<FileReader>> requests = new LinkedBlockingQueue<>();
    private volatile boolean closed;
    private volatile long rate;
    private long busyUntil = System.nanoTime();

    public ReaderPool(Card card, Limits limits) {
        this.card = card;
        pieceBytes = limits.pieceBytes();
    }

    /** In bytes a second; 0 for no limit. */
    public synchronized void limitRate(long bytesPerSecond) {
        if (rate != bytesPerSecond) {
            rate = bytesPerSecond;
            busyUntil = System.nanoTime();
        }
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

    /** Fills a segment with encoded points, no faster than the limit allows. */
    void read(BaseFile file, Query query, int first, MemorySegment into) {
        long booked = rate;
        long due = book(into.byteSize());
        file.read(query, first, into.byteSize() / query.pointBytes(), into);
        while (due - System.nanoTime() > 0 && rate == booked && !closed) {
            LockSupport.parkNanos(Math.min(due - System.nanoTime(), LONGEST_NAP_NANOS));
        }
    }

    private synchronized long book(long bytes) {
        long now = System.nanoTime();
        busyUntil = rate == 0 ? now : now + Math.max(0, busyUntil - now) + (long) (1e9 * bytes / rate);
        return busyUntil;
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
