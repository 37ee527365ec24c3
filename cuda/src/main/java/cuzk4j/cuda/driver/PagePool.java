package cuzk4j.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.groth16.backend.InsufficientMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Physical pages of card memory, from the driver's virtual memory API. A page that one {@link GrowableBuffer} gives up can go to another
 * without ever being free, so no other process can take it in between. One thread changes it.
 */
final class PagePool {
    private static final int PINNED = 1;
    private static final int ON_DEVICE = 1;
    private static final int READ_WRITE = 3;

    private final int ordinal;
    private final Deque<Long> spare = new ArrayDeque<>();
    private long held;
    private final AtomicLong lastFreeBytes = new AtomicLong();

    /** Fair, so that {@link #memoryInfo} gets its turn in a long run of allocations. */
    private final Lock counting = new ReentrantLock(true);

    /** The pool's pages and the card's free memory, read at the same moment. */
    record MemoryInfo(long heldBytes, long freeBytes) {}

    PagePool(int ordinal) {
        this.ordinal = ordinal;
    }

    /** Any thread may ask. */
    MemoryInfo memoryInfo() {
        counting.lock();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment sizes = arena.allocate(JAVA_LONG, 2);
            Driver.call("cuMemGetInfo_v2", sizes.address(), sizes.address() + Long.BYTES);
            lastFreeBytes.set(sizes.get(JAVA_LONG, 0));
            return new MemoryInfo(held * CardMemory.PAGE, sizes.get(JAVA_LONG, 0));
        } finally {
            counting.unlock();
        }
    }

    long lastFreeBytes() {
        return Math.max(0, lastFreeBytes.get());
    }

    /** A spare page if more than {@code leave} are left, or else a new one, or nothing if the card is full. */
    OptionalLong take(long leave) {
        return spare.size() > leave ? OptionalLong.of(spare.pop()) : create();
    }

    void recycle(List<Long> pages) {
        spare.addAll(pages);
    }

    /** Frees spare pages beyond this number, or gets more as far as the card has them. Returns how many there are. */
    long keep(long count) {
        while (spare.size() > count) {
            release(spare.pop());
        }
        while (spare.size() < count) {
            OptionalLong page = create();
            if (page.isEmpty()) {
                break;
            }
            spare.push(page.getAsLong());
        }
        return spare.size();
    }

    /** Puts pages at consecutive addresses. Returns false, with none of them there, if the card is too full. */
    boolean map(long address, List<Long> pages) {
        int mapped = 0;
        int status = 0;
        while (status == 0 && mapped < pages.size()) {
            long at = address + mapped * CardMemory.PAGE;
            status = Driver.status("cuMemMap", at, CardMemory.PAGE, 0, pages.get(mapped), 0);
            mapped += status == 0 ? 1 : 0;
        }
        if (status == 0) {
            try (Arena arena = Arena.ofConfined()) {
                long access = arena.allocateFrom(JAVA_INT, ON_DEVICE, ordinal, READ_WRITE)
                        .address();
                status = SlowCalls.status("cuMemSetAccess", address, mapped * CardMemory.PAGE, access, 1);
            }
        }
        if (status == Driver.OUT_OF_MEMORY) {
            unmap(address, mapped);
            return false;
        }
        Driver.check("cuMemMap", status);
        return true;
    }

    void unmap(long address, int pages) {
        if (pages > 0) {
            SlowCalls.status("cuMemUnmap", address, pages * CardMemory.PAGE);
        }
    }

    private OptionalLong create() {
        counting.lock();
        try (Arena arena = Arena.ofConfined()) {
            long properties = arena.allocateFrom(JAVA_INT, PINNED, 0, ON_DEVICE, ordinal, 0, 0, 0, 0)
                    .address();
            long page = Driver.result("cuMemCreate", CardMemory.PAGE, properties, 0);
            held++;
            lastFreeBytes.addAndGet(-CardMemory.PAGE);
            return OptionalLong.of(page);
        } catch (InsufficientMemoryException _) {
            return OptionalLong.empty();
        } finally {
            counting.unlock();
        }
    }

    private void release(long page) {
        counting.lock();
        try {
            Driver.status("cuMemRelease", page);
            held--;
            lastFreeBytes.addAndGet(CardMemory.PAGE);
        } finally {
            counting.unlock();
        }
    }
}
