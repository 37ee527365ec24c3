package cuzk4j.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.math.Workers;
import cuzk4j.math.ffi.Libc;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Host memory that every card copies from at full speed. We map and touch it ourselves, in parallel, and only then register
 * it with the driver, a part at a time, since that holds up kernel launches. A part that the driver refuses to pin stays
 * ordinary memory, from which copies are slower.
 */
public final class PinnedMemory implements HostMemory {
    private static final Logger LOG = LoggerFactory.getLogger(PinnedMemory.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();
    private static final int PORTABLE = 1;
    private static final int PAGE = 4096;
    private static final long TOUCH_BYTES = 8 << 20;
    private static final long PART_BYTES = 128 << 20;

    private final long device;
    private final long context;
    private final MemorySegment segment;
    private final List<MemorySegment> pinned = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Holds the card's context, so the memory may outlive the back end. */
    public PinnedMemory(Card card, long bytes) {
        try {
            segment = Libc.mmap(bytes, Libc.PROT_READ | Libc.PROT_WRITE, Libc.MAP_PRIVATE | Libc.MAP_ANONYMOUS, -1, 0);
        } catch (Libc.Errno _) {
            throw new InsufficientMemoryException("The host", bytes, 0);
        }
        device = Cuda.handle(card.device().ordinal());
        context = Driver.result("cuDevicePrimaryCtxRetain", device);
        try {
            Libc.madvise(segment, Libc.MADV_HUGEPAGE);
            Workers.common().forEach((int) Math.ceilDiv(bytes, TOUCH_BYTES), this::touch);
            Driver.call("cuCtxSetCurrent", context);
            parts(segment).forEach(this::pin);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Splits memory at the borders between registered parts, because the driver refuses a copy across one. */
    static List<MemorySegment> parts(MemorySegment memory) {
        List<MemorySegment> parts = new ArrayList<>();
        for (long offset = 0;
                offset < memory.byteSize();
                offset += parts.getLast().byteSize()) {
            long toBoundary = PART_BYTES - (memory.address() + offset) % PART_BYTES;
            parts.add(memory.asSlice(offset, Math.min(toBoundary, memory.byteSize() - offset)));
        }
        return parts;
    }

    @Override
    public MemorySegment segment() {
        return segment;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            Driver.status("cuCtxPushCurrent_v2", context);
            pinned.forEach(part -> SlowCalls.status("cuMemHostUnregister", part.address()));
            Driver.status("cuCtxPopCurrent_v2", 0);
            Driver.status("cuDevicePrimaryCtxRelease_v2", device);
            Libc.munmap(segment);
        }
    }

    private void pin(MemorySegment part) {
        int status = SlowCalls.status("cuMemHostRegister_v2", part.address(), part.byteSize(), PORTABLE);
        if (status == 0) {
            pinned.add(part);
        } else if (WARNED.compareAndSet(false, true)) {
            LOG.warn("the driver refused to pin host memory ({}), so copies from it are slower", Driver.name(status));
        }
    }

    private void touch(int part) {
        long end = Math.min((part + 1) * TOUCH_BYTES, segment.byteSize());
        for (long offset = part * TOUCH_BYTES; offset < end; offset += PAGE) {
            segment.set(JAVA_BYTE, offset, (byte) 0);
        }
    }
}
