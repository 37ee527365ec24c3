package cuzk4j.cuda.driver;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.math.ffi.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All calls of NVIDIA's driver go through here. Every status is checked, and a failure names the call. */
final class Driver {
    static final int OUT_OF_MEMORY = 2;
    private static final int NO_DEVICE = 100;
    private static final int OLDEST_VERSION = 12000;
    static final int OLDEST_RELEASE = 525;

    private static final String LIBRARY = System.getProperty("cuzk4j.cuda.library", "libcuda.so.1");
    private static final Loaded LOADED = load();

    private record Loaded(@Nullable NativeLibrary library, Optional<DeviceException> problem) {}

    private Driver() {}

    /** Why no card can be used, if none can. */
    static Optional<DeviceException> problem() {
        return LOADED.problem();
    }

    static boolean has(String function) {
        return Objects.requireNonNull(LOADED.library()).has(function);
    }

    static void call(String function, long... arguments) {
        check(function, status(function, arguments));
    }

    /** Calls a function whose first parameter receives a result of at most eight bytes. */
    static long result(String function, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            long[] all = new long[arguments.length + 1];
            all[0] = result.address();
            System.arraycopy(arguments, 0, all, 1, arguments.length);
            call(function, all);
            return result.get(JAVA_LONG, 0);
        }
    }

    /** For callers that handle some statuses themselves, and {@link #check} the rest. */
    static int status(String function, long... arguments) {
        NativeLibrary library = LOADED.library();
        if (library == null) {
            throw problem().orElseThrow();
        }
        return (int) library.call(function, arguments);
    }

    /** Any failure but a lack of memory may have destroyed the context, and so counts as fatal. */
    static void check(String function, int status) {
        if (status != 0) {
            String message = function + " failed: " + name(status);
            throw status == OUT_OF_MEMORY
                    ? new InsufficientMemoryException(message)
                    : new DeviceException(message, Remedies.of(status));
        }
    }

    static String name(int status) {
        return errorName(Objects.requireNonNull(LOADED.library()), status);
    }

    /**
     * Why a driver cannot run the kernels, if it is too old.
     *
     * @param version of CUDA, as the driver reports it: 12020 for 12.2
     */
    static Optional<String> tooOld(int version) {
        return version >= OLDEST_VERSION
                ? Optional.empty()
                : Optional.of(
                        "the NVIDIA driver is too old: it runs CUDA %s, and CUDA %s (driver %d) or later is needed"
                                .formatted(versionText(version), versionText(OLDEST_VERSION), OLDEST_RELEASE));
    }

    static String versionText(long version) {
        return version / 1000 + "." + version % 1000 / 10;
    }

    private static Optional<String> tooOld(NativeLibrary library) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment version = arena.allocate(JAVA_INT);
            library.call("cuDriverGetVersion", version.address());
            return tooOld(version.get(JAVA_INT, 0));
        }
    }

    private static String errorName(NativeLibrary library, int status) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(JAVA_LONG);
            boolean known = (int) library.call("cuGetErrorName", status, name.address()) == 0;
            return known ? NativeLibrary.string(name.get(JAVA_LONG, 0)) : "CUDA error " + status;
        }
    }

    private static Loaded load() {
        NativeLibrary library;
        try {
            library = NativeLibrary.open(LIBRARY);
        } catch (IllegalArgumentException e) {
            return unusable("the NVIDIA driver is not installed (" + LIBRARY + " cannot be loaded)", Remedies.INSTALL);
        }
        int status = (int) library.call("cuInit", 0);
        return switch (status) {
            case 0 ->
                tooOld(library)
                        .map(why -> unusable(why, Remedies.INSTALL))
                        .orElseGet(() -> new Loaded(library, Optional.empty()));
            case NO_DEVICE ->
                unusable("the NVIDIA driver sees no card (is CUDA_VISIBLE_DEVICES set?)", Remedies.OFF_THE_BUS);
            default ->
                unusable(
                        "the NVIDIA driver did not start: " + errorName(library, status),
                        Objects.requireNonNullElse(Remedies.of(status), Remedies.INSTALL));
        };
    }

    private static Loaded unusable(String problem, String remedy) {
        return new Loaded(null, Optional.of(new DeviceException(problem, remedy)));
    }
}
