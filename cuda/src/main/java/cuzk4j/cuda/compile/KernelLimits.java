package cuzk4j.cuda.compile;

import java.util.ArrayList;
import java.util.List;

/** What a kernel may need, by our own rule and by the hardware's. It is checked for every architecture, with no card. */
public final class KernelLimits {
    /**
     * A context reserves this for each thread that the card can hold, when it opens. For a deeper kernel the driver would
     * allocate more at its first launch, when the card may be full.
     */
    private static final int PROVING_STACK_BYTES = 1536;

    /** {@code multiplyPoints} keeps a table of points on its stack. Only a derivation's context pays for that. */
    private static final int PREPARE_STACK_BYTES = 2048;

    // These hold for a block on every card from sm_75 to sm_121.
    private static final int MOST_THREADS = 1024;
    private static final int MOST_REGISTERS = 64 << 10;
    private static final int MOST_SHARED_BYTES = 48 << 10;

    /** From sm_90 on, a cubin counts the driver's own shared memory with the kernel's. */
    private static final int RESERVED_SHARED_BYTES = 1 << 10;

    /** A block gets its registers for four warps at a time, and eight at a time for each thread. */
    private static final int THREAD_UNIT = 128;

    private static final int REGISTER_UNIT = 8;

    private KernelLimits() {}

    /** The stack of each thread in a context that loads these modules. */
    public static int stackBytes(List<String> modules) {
        return modules.contains(KernelSources.PREPARE) ? PREPARE_STACK_BYTES : PROVING_STACK_BYTES;
    }

    /** One line for each limit that a kernel passes. */
    static List<String> violations(String module, int architecture, List<Cubin.Resources> kernels) {
        List<String> lines = new ArrayList<>();
        for (Cubin.Resources needs : kernels) {
            String kernel = needs.kernel() + " for sm_" + architecture;
            long shared = needs.sharedBytes() - (architecture >= 90 ? RESERVED_SHARED_BYTES : 0);
            long registers = roundUp(needs.threads(), THREAD_UNIT) * roundUp(needs.registers(), REGISTER_UNIT);
            check(lines, kernel, needs.stackBytes(), stackBytes(List.of(module)), "bytes of stack");
            check(lines, kernel, shared, MOST_SHARED_BYTES, "bytes of shared memory");
            check(lines, kernel, needs.threads(), MOST_THREADS, "threads in a block");
            check(lines, kernel, registers, MOST_REGISTERS, "registers for a block");
        }
        return lines;
    }

    private static void check(List<String> lines, String kernel, long needed, long limit, String what) {
        if (needed > limit) {
            lines.add("%s needs %d %s, and the limit is %d".formatted(kernel, needed, what, limit));
        }
    }

    private static long roundUp(long count, int unit) {
        return Math.ceilDiv(count, unit) * unit;
    }
}
