package cuzk4j.cuda.compile;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.stream.Collectors.joining;

import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.math.ffi.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** NVIDIA's run-time compiler. It needs no card. */
final class Nvrtc {
    private static final List<String> USUAL_PLACES =
            List.of("libnvrtc.so.13", "libnvrtc.so.12", "/usr/local/cuda/lib64/libnvrtc.so");

    private final NativeLibrary library;

    private Nvrtc(NativeLibrary library) {
        this.library = library;
    }

    /** The first compiler of an accepted version, at the place that CUZK4J_NVRTC names or else at the usual ones. */
    static Optional<Nvrtc> find(Predicate<CudaVersion> accepted) {
        return installed().filter(nvrtc -> accepted.test(nvrtc.version())).findFirst();
    }

    /** Says that {@link #find} found no NVRTC of the {@code wanted} version, and what there is instead. */
    static DeviceException missing(String wanted) {
        String others =
                installed().map(nvrtc -> nvrtc.version().toString()).distinct().collect(joining(" and "));
        return new DeviceException(
                "Compiling the kernels needs NVRTC %s, but there is %s at %s. Install the CUDA toolkit or conda-forge's cuda-nvrtc, and name libnvrtc.so in CUZK4J_NVRTC"
                        .formatted(wanted, others.isEmpty() ? "none" : "only " + others, String.join(" or ", places())),
                true);
    }

    private static List<String> places() {
        String chosen = System.getenv().getOrDefault("CUZK4J_NVRTC", "");
        return chosen.isEmpty() ? USUAL_PLACES : List.of(chosen);
    }

    private static Stream<Nvrtc> installed() {
        return places().stream().flatMap(place -> {
            try {
                return Stream.of(new Nvrtc(NativeLibrary.open(place)));
            } catch (IllegalArgumentException _) {
                return Stream.empty();
            }
        });
    }

    CudaVersion version() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment major = arena.allocate(JAVA_INT);
            MemorySegment minor = arena.allocate(JAVA_INT);
            call("nvrtcVersion", major.address(), minor.address());
            return new CudaVersion(major.get(JAVA_INT, 0), minor.get(JAVA_INT, 0));
        }
    }

    byte[] compile(KernelSources sources, int architecture) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handle = arena.allocate(JAVA_LONG);
            call(
                    "nvrtcCreateProgram",
                    handle.address(),
                    arena.allocateFrom(Objects.requireNonNull(sources.files().get(sources.mainFile())))
                            .address(),
                    arena.allocateFrom(sources.mainFile()).address(),
                    sources.files().size(),
                    strings(sources.files().values(), arena),
                    strings(sources.files().keySet(), arena));
            long program = handle.get(JAVA_LONG, 0);
            try {
                List<String> flags = KernelSources.flags(architecture);
                if ((int) library.call("nvrtcCompileProgram", program, flags.size(), strings(flags, arena)) != 0) {
                    String log = output("nvrtcGetProgramLog", program, arena).getString(0);
                    throw new DeviceException(
                            "NVRTC cannot compile " + sources.mainFile() + " for sm_" + architecture + ": " + log,
                            true);
                }
                return output("nvrtcGetCUBIN", program, arena).toArray(JAVA_BYTE);
            } finally {
                call("nvrtcDestroyProgram", handle.address());
            }
        }
    }

    private MemorySegment output(String getter, long program, Arena arena) {
        MemorySegment size = arena.allocate(JAVA_LONG);
        call(getter + "Size", program, size.address());
        MemorySegment output = arena.allocate(size.get(JAVA_LONG, 0));
        call(getter, program, output.address());
        return output;
    }

    private void call(String function, long... arguments) {
        int status = (int) library.call(function, arguments);
        if (status != 0) {
            String reason = NativeLibrary.string(library.call("nvrtcGetErrorString", status));
            throw new DeviceException(function + " failed: " + reason, true);
        }
    }

    private static long strings(Collection<String> strings, Arena arena) {
        long[] addresses =
                strings.stream().mapToLong(s -> arena.allocateFrom(s).address()).toArray();
        return arena.allocateFrom(JAVA_LONG, addresses).address();
    }
}
