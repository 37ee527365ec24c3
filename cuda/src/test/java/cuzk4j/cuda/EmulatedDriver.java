package cuzk4j.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuzk4j.math.ffi.NativeLibrary;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The switches of the emulated driver. As an extension, it resets them after each test, and fails the test if any call
 * was made under the wrong context, also one whose status the back end ignores.
 */
public final class EmulatedDriver implements AfterEachCallback {
    public static final int CARDS = 2;

    private static final @Nullable String PATH = System.getProperty("cuzk4j.cuda.library");
    private static final @Nullable NativeLibrary LIBRARY = PATH == null ? null : NativeLibrary.open(PATH);

    /** Skips the test on a real card, and without any. */
    public static void require() {
        assumeTrue(LIBRARY != null, "it needs the emulated driver: run cuda/test-emulated");
        TestCard.require();
    }

    public static void refuseToPin(boolean refusing) {
        call("refuseToPin", refusing ? 1 : 0);
    }

    /** Every call fails, as after an illegal address. */
    public static void breakCard(int ordinal, boolean broken) {
        call("breakCard", ordinal, broken ? 1 : 0);
    }

    /** No call returns. */
    public static void hangCard(int ordinal, boolean hung) {
        call("hangCard", ordinal, hung ? 1 : 0);
    }

    /** Events that are only asked about, and not waited for, have not passed yet. */
    public static void keepEventsPending(int ordinal, boolean pending) {
        call("keepEventsPending", ordinal, pending ? 1 : 0);
    }

    public static int blockedCalls() {
        return call("countBlockedCalls");
    }

    public static long usedBytes(int ordinal) {
        return (long) call("countUsedMebibytes", ordinal) << 20;
    }

    /** The calls under the wrong context since the last time that this was asked. */
    public static int takeMisuses() {
        return call("takeMisuses");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        refuseToPin(false);
        for (int ordinal = 0; ordinal < CARDS; ordinal++) {
            breakCard(ordinal, false);
            hangCard(ordinal, false);
            keepEventsPending(ordinal, false);
        }
        assertThat(takeMisuses()).as("calls under the wrong context").isZero();
    }

    private static int call(String function, long... arguments) {
        return LIBRARY == null ? 0 : (int) LIBRARY.call(function, arguments);
    }
}
