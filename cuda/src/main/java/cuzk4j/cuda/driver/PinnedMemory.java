package cuzk4j.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.math.Workers;
import cuzk4j.math.ffi.Libc;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Host memory that every card copies from at full speed. We map and touch it ourselves, in parallel, and only then show
 * it to the driver, which would do so on one thread while it holds up kernel launches.
 */
public final class PinnedMemory implements HostMemory {
    private static final int PORTABLE = 1;
    private static final int PAGE = 4096;
    private static final long TOUCH_BYTES = 8 << 20;

    private final long device;
    private final long context;
    private final MemorySegment segment;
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
            card.enter();
            Driver.call("cuMemHostRegister_v2", segment.address(), bytes, PORTABLE);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public MemorySegment segment() {
        return segment;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            Driver.status("cuCtxPushCurrent_v2", context);
            Driver.status("cuMemHostUnregister", segment.address());
            Driver.status("cuCtxPopCurrent_v2", 0);
            Driver.status("cuDevicePrimaryCtxRelease_v2", device);
            Libc.munmap(segment);
        }
    }

    private void touch(int part) {
        long end = Math.min((part + 1) * TOUCH_BYTES, segment.byteSize());
        for (long offset = part * TOUCH_BYTES; offset < end; offset += PAGE) {
            segment.set(JAVA_BYTE, offset, (byte) 0);
        }
    }
}
