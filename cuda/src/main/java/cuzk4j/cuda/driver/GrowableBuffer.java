package cuzk4j.cuda.driver;

import cuzk4j.groth16.backend.InsufficientMemoryException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Card memory that grows and shrinks at its end, while the rest keeps its address and its contents. Any thread may use
 * it. The pages come and go on {@link CardMemory}'s own thread, in the order of the calls.
 */
public final class GrowableBuffer implements AutoCloseable {
    /** So many pages are mapped or unmapped in one call of the driver. */
    private static final int BATCH = 32;

    private final CardMemory memory;
    private final PagePool pool;
    private final Region span;
    private final List<Long> pages = new ArrayList<>();
    private long wanted;
    private long bytes;
    private boolean closed;

    GrowableBuffer(CardMemory memory, PagePool pool, long mostBytes) {
        this.memory = memory;
        this.pool = pool;
        long length = CardMemory.rounded(Math.max(1, mostBytes));
        span = new Region(Driver.result("cuMemAddressReserve", length, 0, 0, 0), length);
    }

    /** Its whole reserved range of virtual addresses. */
    public Region span() {
        return span;
    }

    /** The part that may be used now. */
    public synchronized Region region() {
        return span.first(bytes);
    }

    /** Grows with free memory only, and leaves the spare pages. */
    public CompletableFuture<Void> grow(long size) {
        return grow(size, Long.MAX_VALUE);
    }

    /**
     * Grows to at least this size, or fails with {@link InsufficientMemoryException} and keeps what it got.
     *
     * @param leaveSpare it takes {@linkplain CardMemory#keepSpare spare} memory first, down to so many bytes
     */
    public synchronized CompletableFuture<Void> grow(long size, long leaveSpare) {
        wanted = closed ? 0 : Math.max(wanted, span.first(size).bytes());
        return memory.submit(() -> {
            boolean room = true;
            while (room && missingPages(size) > 0) {
                room = addPages(Math.min(missingPages(size), BATCH), leaveSpare / CardMemory.PAGE);
            }
            if (!room) {
                throw new InsufficientMemoryException(memory.name(), size, region().bytes(), true);
            }
        });
    }

    /** Waits for {@link #grow}, and throws its failure. */
    public static void await(CompletableFuture<?> growth) {
        try {
            growth.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** No queued work may still use the part that is cut off. Those pages stay spare until the next {@link CardMemory#keepSpare}. */
    public synchronized void shrink(long size) {
        if (size < wanted) {
            wanted = size;
            bytes = Math.min(bytes, size);
            memory.execute(this::dropPages);
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            wanted = 0;
            bytes = 0;
            memory.forget(this);
            memory.execute(() -> {
                dropPages();
                Driver.status("cuMemAddressFree", span.address(), span.bytes());
            });
        }
    }

    /** Returns how many pages are still to be mapped, and extends {@link #region} over those that are. */
    private synchronized int missingPages(long size) {
        long goal = Math.min(size, wanted);
        bytes = Math.max(bytes, Math.min(goal, pages.size() * CardMemory.PAGE));
        return (int) Math.ceilDiv(goal, CardMemory.PAGE) - pages.size();
    }

    private boolean addPages(int count, long leaveSpare) {
        List<Long> taken = new ArrayList<>();
        while (taken.size() < count) {
            OptionalLong page = pool.take(leaveSpare);
            if (page.isEmpty()) {
                break;
            }
            taken.add(page.getAsLong());
        }
        if (taken.size() < count || !pool.map(span.address() + pages.size() * CardMemory.PAGE, taken)) {
            pool.recycle(taken);
            return false;
        }
        pages.addAll(taken);
        return true;
    }

    private void dropPages() {
        while (pages.size() > pagesWanted()) {
            int first = Math.max(pagesWanted(), pages.size() - BATCH);
            List<Long> last = pages.subList(Math.min(first, pages.size()), pages.size());
            pool.unmap(span.address() + first * CardMemory.PAGE, last.size());
            pool.recycle(last);
            last.clear();
        }
    }

    private synchronized int pagesWanted() {
        return (int) Math.ceilDiv(wanted, CardMemory.PAGE);
    }
}
