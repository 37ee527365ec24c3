package cuzk4j.cuda.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What this host offers. Asking creates no context, and is safe without a driver. */
public final class Cuda {
    private static final int ARCHITECTURE_MAJOR = 75;
    private static final int ARCHITECTURE_MINOR = 76;

    private Cuda() {}

    /** The cards, numbered as {@code CUDA_VISIBLE_DEVICES} leaves them. */
    public static List<CudaDevice> devices() {
        if (unavailableReason().isPresent()) {
            return List.of();
        }
        int count = (int) Driver.result("cuDeviceGetCount");
        return IntStream.range(0, count).mapToObj(Cuda::describe).toList();
    }

    /** Why there are no cards, if there are none. */
    public static Optional<String> unavailableReason() {
        return Driver.problem();
    }

    /** The newest CUDA version that the driver runs, such as "13.0", or "none". */
    public static String driverVersion() {
        if (unavailableReason().isPresent()) {
            return "none";
        }
        return Driver.versionText(Driver.result("cuDriverGetVersion"));
    }

    static long handle(int ordinal) {
        return Driver.result("cuDeviceGet", ordinal);
    }

    static int attribute(int ordinal, int attribute) {
        return (int) Driver.result("cuDeviceGetAttribute", attribute, handle(ordinal));
    }

    private static CudaDevice describe(int ordinal) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(256);
            Driver.call("cuDeviceGetName", name.address(), name.byteSize(), handle(ordinal));
            int architecture = 10 * attribute(ordinal, ARCHITECTURE_MAJOR) + attribute(ordinal, ARCHITECTURE_MINOR);
            long bytes = Driver.result("cuDeviceTotalMem_v2", handle(ordinal));
            return new CudaDevice(ordinal, name.getString(0), architecture, bytes);
        }
    }
}
