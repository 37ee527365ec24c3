package cuzk4j.cuda.driver;

import cuzk4j.cuda.compile.CudaVersion;
import cuzk4j.cuda.compile.KernelCache;
import cuzk4j.cuda.compile.KernelLimits;
import cuzk4j.cuda.compile.KernelSources;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.math.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** An open card: its context, its kernels and the two streams that prove. */
public final class Card implements AutoCloseable {
    private static final int CLOCK_KHZ = 13;
    private static final int MULTIPROCESSORS = 16;
    private static final int MEMORY_CLOCK_KHZ = 36;
    private static final int MEMORY_BUS_BITS = 37;
    private static final int THREADS_EACH = 39;
    private static final int VIRTUAL_MEMORY = 102;
    private static final int STACK_LIMIT = 0;
    private static final int FETCH_LIMIT = 5;

    /** Bases are gathered at random, so whatever the cache would fetch around them is wasted. */
    private static final int FETCH_BYTES = 32;

    /** What the driver holds for a context beside the stacks. */
    private static final long DRIVER_BYTES = 288L << 20;

    private final CudaDevice device;
    private final long context;
    private final int multiprocessors;
    private final int stackBytes;
    private final List<Long> modules = new ArrayList<>();
    private final Map<String, Kernel> kernels = new ConcurrentHashMap<>();
    private final List<Stream> streams = new ArrayList<>();

    /** Opens a card with the kernels that prove. */
    public Card(int ordinal) {
        this(
                ordinal,
                KernelSources.MODULES.stream()
                        .filter(name -> !name.equals(KernelSources.PREPARE))
                        .toList());
    }

    public Card(int ordinal, List<String> moduleNames) {
        device = Cuda.find(CardId.numbered(ordinal));
        stackBytes = KernelLimits.stackBytes(moduleNames);
        multiprocessors = Cuda.attribute(ordinal, MULTIPROCESSORS);
        if (Cuda.attribute(ordinal, VIRTUAL_MEMORY) == 0) {
            throw new DeviceException(
                    device.id() + " has no virtual memory management", "On a vGPU, enable unified memory.");
        }
        context = Driver.result("cuDevicePrimaryCtxRetain", Cuda.handle(ordinal));
        try {
            makeCurrent();
            Driver.call("cuCtxSetLimit", STACK_LIMIT, stackBytes);
            Driver.call("cuCtxSetLimit", FETCH_LIMIT, FETCH_BYTES);
            load(moduleNames);
            streams.add(new Stream());
            streams.add(new Stream());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public CudaDevice device() {
        return device;
    }

    /** Directs this thread's driver calls to this card. */
    public void makeCurrent() {
        Driver.call("cuCtxSetCurrent", context);
    }

    /** The same for cleaning up, which must go on after the context is lost. */
    public void makeCurrentQuietly() {
        Driver.status("cuCtxSetCurrent", context);
    }

    /** All kernels of a proof run here, in order. */
    public Stream compute() {
        return streams.get(0);
    }

    /** Streamed bases arrive here, behind the kernels. */
    public Stream copy() {
        return streams.get(1);
    }

    public int multiprocessors() {
        return multiprocessors;
    }

    /** An estimate of the card memory that goes to the context. The driver does not report it. */
    public long contextBytes() {
        return DRIVER_BYTES + (long) stackBytes * multiprocessors * Cuda.attribute(device.ordinal(), THREADS_EACH);
    }

    /** Memory bandwidth for each multiprocessor and clock cycle: about 13 on an H100, and 3 on an RTX 4090. */
    public double bytesPerCycle() {
        int ordinal = device.ordinal();
        double bytesPerMilli =
                2.0 * Cuda.attribute(ordinal, MEMORY_CLOCK_KHZ) * Cuda.attribute(ordinal, MEMORY_BUS_BITS) / Byte.SIZE;
        return bytesPerMilli / Math.max(1, Cuda.attribute(ordinal, CLOCK_KHZ)) / multiprocessors;
    }

    public Kernel kernel(String name) {
        return Objects.requireNonNull(kernels.get(name), () -> "No kernel is named " + name);
    }

    /** Queues a kernel behind the other work of the proof, with one thread for each of {@code count} items. */
    public void launch(String kernel, long count, Object... arguments) {
        compute().launch(kernel(kernel), count, arguments);
    }

    @Override
    public void close() {
        makeCurrentQuietly();
        streams.forEach(Stream::close);
        modules.forEach(module -> Driver.status("cuModuleUnload", module));
        Driver.status("cuDevicePrimaryCtxRelease_v2", Cuda.handle(device.ordinal()));
    }

    /** Adds modules of kernels, and compiles at once those that no cache holds. */
    void load(List<String> names) {
        byte[][] cubins = new byte[names.size()][];
        Workers.common()
                .forEach(
                        names.size(),
                        i -> cubins[i] = KernelCache.cubin(
                                KernelSources.of(names.get(i)),
                                device.architecture(),
                                CudaVersion.parse(Cuda.driverVersion())));
        for (int i = 0; i < cubins.length; i++) {
            try (Arena arena = Arena.ofConfined()) {
                long image =
                        arena.allocateFrom(ValueLayout.JAVA_BYTE, cubins[i]).address();
                modules.add(Driver.result("cuModuleLoadData", image));
            } catch (DeviceException e) {
                throw new DeviceException(
                        "Cannot load " + names.get(i) + ".cu (" + e.getMessage() + "). The driver runs CUDA "
                                + Cuda.driverVersion() + "; kernels built with a later major version need a newer one",
                        true);
            }
            KernelDeclaration.in(KernelSources.of(names.get(i))).forEach(kernel -> load(modules.getLast(), kernel));
        }
    }

    /** The driver would otherwise load a kernel at its first use, when the card may be full. */
    private void load(long module, KernelDeclaration kernel) {
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom(kernel.name()).address();
            long handle = Driver.result("cuModuleGetFunction", module, name);
            long blocks = Driver.result("cuOccupancyMaxActiveBlocksPerMultiprocessor", handle, kernel.threads(), 0);
            kernels.put(kernel.name(), new Kernel(kernel, handle, (int) blocks));
        }
    }
}
