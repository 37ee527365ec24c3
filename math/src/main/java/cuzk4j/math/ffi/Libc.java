package cuzk4j.math.ffi;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The calls of Linux's C library that Java has no API for. A failure is a {@link Errno}, with the system's words for it.
 * Segments must be native ones. {@link #callInt} reaches any other function of integers and pointers.
 */
public final class Libc {
    private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");

    public static final int O_RDONLY = 0;
    public static final int O_DIRECT = ARM ? 0x10000 : 0x4000;
    public static final int PROT_READ = 1;
    public static final int PROT_WRITE = 2;
    public static final int MAP_PRIVATE = 2;
    public static final int MAP_ANONYMOUS = 0x20;
    public static final int MADV_HUGEPAGE = 14;
    public static final int EINVAL = 22;

    private static final int EINTR = 4;
    private static final int O_CLOEXEC = 0x80000;
    private static final int PRIO_PROCESS = 0;
    private static final int NICEST = 19;
    private static final int SYS_IOPRIO_SET = ARM ? 30 : 251;
    private static final int IOPRIO_WHO_PROCESS = 1;

    /** The last level of the best-effort class. The idle class could starve for ever beside a sealing job. */
    private static final int IOPRIO_LOWEST = 2 << 13 | 7;

    private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = STATE.byteOffset(groupElement("errno"));
    private static final Map<Signature, MethodHandle> HANDLES = new ConcurrentHashMap<>();

    /** A call that failed. */
    public static final class Errno extends IOException {
        private final int number;

        Errno(String function, int number) {
            super(NativeLibrary.string(invoke("strerror", number).value()) + " (" + function + ")");
            this.number = number;
        }

        public int number() {
            return number;
        }
    }

    private record Signature(String function, int arity) {}

    private record Result(long value, int errno) {}

    private Libc() {}

    /** Memory that stays until {@link #munmap}. The descriptor is -1 with {@link #MAP_ANONYMOUS}. */
    public static MemorySegment mmap(long bytes, int protection, int flags, int descriptor, long offset) throws Errno {
        long address = callLong("mmap", 0, bytes, protection, flags, descriptor, offset);
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    /** Fails only for a segment that {@link #mmap} did not give. */
    public static void munmap(MemorySegment memory) {
        try {
            callInt("munmap", memory.address(), memory.byteSize());
        } catch (Errno e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Whether the kernel took the advice. */
    public static boolean madvise(MemorySegment memory, int advice) {
        return (int) invoke("madvise", memory.address(), memory.byteSize(), advice)
                        .value()
                == 0;
    }

    /** Zeroed memory that is freed with the arena, and whose pages come when they are first used. */
    public static MemorySegment calloc(long bytes, Arena arena) throws Errno {
        Result result = invoke("calloc", Math.max(bytes, 1), 1);
        if (result.value() == 0) {
            throw new Errno("calloc", result.errno());
        }
        return MemorySegment.ofAddress(result.value())
                .reinterpret(bytes, arena, start -> invoke("free", start.address()));
    }

    /** Opens a file that exists. No child process inherits the descriptor. */
    public static int open(Path file, int flags) throws Errno {
        try (Arena arena = Arena.ofConfined()) {
            return callInt("open", arena.allocateFrom(file.toString()).address(), flags | O_CLOEXEC);
        }
    }

    /** One read, which may be short. Returns 0 at the end of the file. */
    public static long pread(int descriptor, MemorySegment into, long position) throws Errno {
        return callLong("pread", descriptor, into.address(), into.byteSize(), position);
    }

    /** For a descriptor that was only read: it is gone whatever the call returns. */
    public static void close(int descriptor) {
        invoke("close", descriptor);
    }

    /**
     * Lets the calling thread yield the processor and the disk to all others, for the rest of its life. Threads that it
     * starts inherit that. Does nothing on a virtual thread, whose carrier is shared, or on another system than Linux.
     *
     * @return whether both priorities were lowered
     */
    public static boolean lowerThreadPriority() {
        if (Thread.currentThread().isVirtual() || !System.getProperty("os.name").equals("Linux")) {
            return false;
        }
        int processor = (int) invoke("setpriority", PRIO_PROCESS, 0, NICEST).value();
        long disk = invoke("syscall", SYS_IOPRIO_SET, IOPRIO_WHO_PROCESS, 0, IOPRIO_LOWEST)
                .value();
        return processor == 0 && disk == 0;
    }

    /** Calls a function that returns an {@code int}, which is -1 for a failure. An interrupted call is repeated. */
    public static int callInt(String function, long... arguments) throws Errno {
        return (int) checked(function, true, arguments);
    }

    private static long callLong(String function, long... arguments) throws Errno {
        return checked(function, false, arguments);
    }

    private static long checked(String function, boolean narrow, long... arguments) throws Errno {
        while (true) {
            Result result = invoke(function, arguments);
            if ((narrow ? (int) result.value() : result.value()) != -1) {
                return result.value();
            }
            if (result.errno() != EINTR) {
                throw new Errno(function, result.errno());
            }
        }
    }

    private static Result invoke(String function, long... arguments) {
        MethodHandle handle = HANDLES.computeIfAbsent(new Signature(function, arguments.length), Libc::bind);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(STATE);
            long value = (long) handle.invokeExact(state, arguments);
            return new Result(value, state.get(JAVA_INT, ERRNO));
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot call " + function, e);
        }
    }

    /** The 64-bit Linux calling conventions pass all integers and pointers alike, also to variadic functions. */
    private static MethodHandle bind(Signature signature) {
        MemoryLayout[] parameters = new MemoryLayout[signature.arity()];
        Arrays.fill(parameters, JAVA_LONG);
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                        linker.defaultLookup().findOrThrow(signature.function()),
                        FunctionDescriptor.of(JAVA_LONG, parameters),
                        Linker.Option.captureCallState("errno"))
                .asSpreader(long[].class, signature.arity());
    }
}
