package cuzk4j.math.ffi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * The door to blst: every function of it that we call.
 *
 * <p>Calls that end within a millisecond are linked as critical, which costs a few nanoseconds and lets them work on
 * Java arrays. blst checks no bounds, so callers pass segments of the exact size.
 */
public final class Blst {
    private static final SymbolLookup LIBRARY = BlstLibrary.load();

    public static final MethodHandle MILLER_LOOP = procedure("miller_loop", 3);
    public static final MethodHandle FP12_MULTIPLY = procedure("fp12_mul", 3);
    public static final MethodHandle FINAL_EXPONENTIATION = procedure("final_exp", 2);
    public static final MethodHandle FP12_IS_ONE =
            critical("fp12_is_one", FunctionDescriptor.of(JAVA_BOOLEAN, ADDRESS));

    private Blst() {}

    /** The functions of one of the two groups. A result comes first among the arguments. */
    public record Curve(
            MethodHandle generator,
            MethodHandle add,
            MethodHandle negate,
            MethodHandle multiply,
            MethodHandle isEqual,
            MethodHandle isOnCurve,
            MethodHandle isInGroup,
            MethodHandle fromAffine,
            MethodHandle toAffine,
            MethodHandle compress,
            MethodHandle uncompress,
            MethodHandle serialize,
            MethodHandle deserialize,
            MethodHandle pippenger,
            MethodHandle pippengerScratch) {
        public static final Curve P1 = named("p1", "g1");
        public static final Curve P2 = named("p2", "g2");

        private static Curve named(String point, String group) {
            FunctionDescriptor decoder = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
            return new Curve(
                    critical(point + "_generator", FunctionDescriptor.of(ADDRESS)),
                    procedure(point + "_add_or_double", 3),
                    critical(point + "_cneg", FunctionDescriptor.ofVoid(ADDRESS, JAVA_BOOLEAN)),
                    critical(point + "_mult", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, JAVA_LONG)),
                    critical(point + "_is_equal", FunctionDescriptor.of(JAVA_BOOLEAN, ADDRESS, ADDRESS)),
                    critical(point + "_on_curve", FunctionDescriptor.of(JAVA_BOOLEAN, ADDRESS)),
                    critical(point + "_in_" + group, FunctionDescriptor.of(JAVA_BOOLEAN, ADDRESS)),
                    procedure(point + "_from_affine", 2),
                    procedure(point + "_to_affine", 2),
                    procedure(point + "_compress", 2),
                    critical(point + "_uncompress", decoder),
                    procedure(point + "_affine_serialize", 2),
                    critical(point + "_deserialize", decoder),
                    link(
                            point + "s_mult_pippenger",
                            FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS)),
                    critical(point + "s_mult_pippenger_scratch_sizeof", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG)));
        }
    }

    /** The functions of a field. They take bare addresses, since inner loops cannot afford slices. */
    public record Field(
            MethodHandle add, MethodHandle subtract, MethodHandle multiply, MethodHandle square, MethodHandle invert) {
        public static final Field FR = named("fr");
        public static final Field FP = named("fp");
        public static final Field FP2 = named("fp2");

        private static Field named(String field) {
            return new Field(
                    procedure(field + "_add", 3, JAVA_LONG),
                    procedure(field + "_sub", 3, JAVA_LONG),
                    procedure(field + "_mul", 3, JAVA_LONG),
                    procedure(field + "_sqr", 2, JAVA_LONG),
                    procedure(field + "_eucl_inverse", 2, JAVA_LONG));
        }
    }

    /** Calls any function, where speed does not matter. */
    public static Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    public static void run(MethodHandle function, MemorySegment out, MemorySegment a) {
        try {
            function.invokeExact(out, a);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    public static void run(MethodHandle function, MemorySegment out, MemorySegment a, MemorySegment b) {
        try {
            function.invokeExact(out, a, b);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    public static void run(MethodHandle function, long out, long a) {
        try {
            function.invokeExact(out, a);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    public static void run(MethodHandle function, long out, long a, long b) {
        try {
            function.invokeExact(out, a, b);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Runs {@code uncompress} or {@code deserialize}, and tells whether the bytes were a point of the curve. */
    public static boolean decode(MethodHandle function, MemorySegment out, MemorySegment encoded) {
        try {
            return (int) function.invokeExact(out, encoded) == 0;
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException e ? e : new IllegalStateException(thrown);
    }

    private static MethodHandle procedure(String name, int pointers) {
        return procedure(name, pointers, ADDRESS);
    }

    private static MethodHandle procedure(String name, int pointers, MemoryLayout pointer) {
        MemoryLayout[] arguments = new MemoryLayout[pointers];
        Arrays.fill(arguments, pointer);
        return critical(name, FunctionDescriptor.ofVoid(arguments));
    }

    private static MethodHandle critical(String name, FunctionDescriptor signature) {
        return link(name, signature, Linker.Option.critical(true));
    }

    private static MethodHandle link(String name, FunctionDescriptor signature, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(LIBRARY.findOrThrow("blst_" + name), signature, options);
    }
}
