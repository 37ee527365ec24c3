package cuzk4j.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.math.Fr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A queue of work for the card. Host memory given to it must stay unchanged until that work is done. */
public final class Stream implements AutoCloseable {
    private static final int NON_BLOCKING = 1;
    private static final int MOST_ARGUMENTS = 16;

    private final long handle = Driver.result("cuStreamCreate", NON_BLOCKING);
    private final CudaEvent marker = new CudaEvent();
    private final Arena arena = Arena.ofShared();
    private final MemorySegment values = arena.allocate(JAVA_LONG, MOST_ARGUMENTS);
    private final MemorySegment pointers = arena.allocate(JAVA_LONG, MOST_ARGUMENTS);

    public Stream() {
        for (int i = 0; i < MOST_ARGUMENTS; i++) {
            pointers.setAtIndex(JAVA_LONG, i, values.address() + (long) Long.BYTES * i);
        }
    }

    /** Runs at least {@code threads} threads. The arguments must fit the kernel's declaration. */
    public void launch(Kernel kernel, long threads, Object... arguments) {
        launchBlocks(kernel, Math.ceilDiv(threads, kernel.threads()), arguments);
    }

    public void launchBlocks(Kernel kernel, long blocks, Object... arguments) {
        long[] checked = kernel.declaration().values(arguments);
        if (blocks == 0) {
            return;
        }
        MemorySegment.copy(checked, 0, values, JAVA_LONG, 0, checked.length);
        Driver.call(
                "cuLaunchKernel",
                kernel.handle(),
                blocks,
                1,
                1,
                kernel.threads(),
                1,
                1,
                0,
                handle,
                pointers.address(),
                0);
    }

    public void fill(Region region, int byteValue) {
        if (region.bytes() > 0) {
            Driver.call("cuMemsetD8Async", region.address(), byteValue, region.bytes(), handle);
        }
    }

    /** Copies native memory to the start of a region. */
    public void upload(MemorySegment from, Region to) {
        for (MemorySegment part : PinnedMemory.parts(from)) {
            long target =
                    to.slice(part.address() - from.address(), part.byteSize()).address();
            Driver.call("cuMemcpyHtoDAsync_v2", target, part.address(), part.byteSize(), handle);
        }
    }

    /** Fills native memory from the start of a region. */
    public void download(Region from, MemorySegment to) {
        for (MemorySegment part : PinnedMemory.parts(to)) {
            long source =
                    from.slice(part.address() - to.address(), part.byteSize()).address();
            Driver.call("cuMemcpyDtoHAsync_v2", part.address(), source, part.byteSize(), handle);
        }
    }

    /** Uploads from any memory, and waits. */
    public void write(MemorySegment from, Region to) {
        try (Arena staging = Arena.ofConfined()) {
            upload(staging.allocate(from.byteSize()).copyFrom(from), to);
            synchronize();
        }
    }

    public void write(List<Fr> scalars, Region to) {
        long[] limbs = new long[scalars.size() * Fr.BYTES / Long.BYTES];
        for (int i = 0; i < scalars.size(); i++) {
            scalars.get(i).store(limbs, i);
        }
        write(MemorySegment.ofArray(limbs), to);
    }

    /** Waits for the queue, and returns a copy of a small region. */
    public MemorySegment read(Region from) {
        try (Arena staging = Arena.ofConfined()) {
            MemorySegment copy = staging.allocate(Math.ceilDiv(from.bytes(), Long.BYTES) * Long.BYTES, Long.BYTES);
            synchronize();
            download(from, copy.asSlice(0, from.bytes()));
            synchronize();
            return MemorySegment.ofArray(copy.toArray(JAVA_LONG)).asSlice(0, from.bytes());
        }
    }

    public int readInt(Region from) {
        return read(from.first(Integer.BYTES)).get(JAVA_INT, 0);
    }

    public void record(CudaEvent event) {
        Driver.call("cuEventRecord", event.handle(), handle);
    }

    /** Later work here starts only after the event has passed. */
    public void waitFor(CudaEvent event) {
        Driver.call("cuStreamWaitEvent", handle, event.handle(), 0);
    }

    public void synchronize() {
        record(marker);
        marker.await();
    }

    /** Waits for the queue, and ignores a lost context: nothing runs in one. */
    public void drain() {
        Driver.status("cuStreamSynchronize", handle);
    }

    @Override
    public void close() {
        drain();
        Driver.status("cuStreamDestroy_v2", handle);
        marker.close();
        arena.close();
    }
}
