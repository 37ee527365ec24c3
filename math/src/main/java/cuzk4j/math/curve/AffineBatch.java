package cuzk4j.math.curve;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.math.ffi.Blst;
import java.lang.foreign.MemorySegment;

/**
 * Independent additions of affine points that share one inversion (Montgomery's trick), so that each costs six
 * multiplications where projective coordinates need ten. Points are named by their offsets in one native segment.
 */
final class AffineBatch<P extends Point<P>> {
    private final Group<P> group;
    private final MemorySegment memory;
    private final long base;
    private final long width;
    private final boolean extension;

    private final long[] targets;
    private final long[] addends;
    private int size;

    private final long zero;
    private final long inverse;
    private final long slope;
    private final long temporary;
    private final long firstRecord;

    /** Takes {@link #scratchBytes} of zeroed memory from the offset {@code scratch} on. */
    AffineBatch(Group<P> group, MemorySegment memory, long scratch, int capacity) {
        this.group = group;
        this.memory = memory;
        this.base = memory.address();
        this.width = group.affineBytes() / 2;
        this.extension = group.affineBytes() == G2.AFFINE_BYTES;
        this.targets = new long[capacity];
        this.addends = new long[capacity];
        this.zero = scratch;
        this.inverse = zero + width;
        this.slope = inverse + width;
        this.temporary = slope + width;
        this.firstRecord = temporary + width;
    }

    static long scratchBytes(Group<?> group, int capacity) {
        return (capacity + 2L) * group.affineBytes();
    }

    boolean isInfinity(long point) {
        return isZero(point + width) && isZero(point);
    }

    void negate(long point) {
        subtract(point + width, zero, point + width);
    }

    /** Arranges for target += addend. Neither is infinity, and neither may be touched again before {@link #run}. */
    void add(long target, long addend) {
        targets[size] = target;
        addends[size++] = addend;
    }

    void run() {
        int count = multiplyDenominators();
        size = 0;
        if (count == 0) {
            return;
        }
        Blst.run((extension ? Blst.Field.FP2 : Blst.Field.FP).invert(), base + inverse, base + product(count - 1));
        for (int i = count - 1; i > 0; i--) {
            multiply(slope, inverse, product(i - 1));
            multiply(inverse, inverse, denominator(i));
            finish(targets[i], addends[i], slope);
        }
        finish(targets[0], addends[0], inverse);
    }

    /** Takes the additions without a chord off the list, and returns how many are left. */
    private int multiplyDenominators() {
        int count = 0;
        for (int i = 0; i < size; i++) {
            subtract(denominator(count), addends[i], targets[i]);
            if (isZero(denominator(count))) {
                addEqualOrOpposite(memory.asSlice(targets[i]), memory.asSlice(addends[i]));
                continue;
            }
            if (count == 0) {
                MemorySegment.copy(memory, denominator(0), memory, product(0), width);
            } else {
                multiply(product(count), product(count - 1), denominator(count));
            }
            targets[count] = targets[i];
            addends[count++] = addends[i];
        }
        return count;
    }

    /** The chord through (x1, y1) and (x2, y2), given 1 / (x2 - x1): x = s² - x1 - x2 and y = s·(x2 - x) - y2. */
    private void finish(long x1, long x2, long reciprocal) {
        long y1 = x1 + width;
        long y2 = x2 + width;
        subtract(temporary, y2, y1);
        multiply(slope, reciprocal, temporary);
        square(temporary, slope);
        subtract(x1, temporary, x1);
        subtract(x1, x1, x2);
        subtract(temporary, x2, x1);
        multiply(temporary, temporary, slope);
        subtract(y1, temporary, y2);
    }

    /** There is no chord. That is rare, so the slow general addition will do. */
    private void addEqualOrOpposite(MemorySegment target, MemorySegment addend) {
        group.fromAffine(target).add(group.fromAffine(addend)).storeAffine(target);
    }

    private long denominator(int addition) {
        return firstRecord + 2 * width * addition;
    }

    /** The product of the denominators up to this one. */
    private long product(int addition) {
        return denominator(addition) + width;
    }

    private boolean isZero(long coordinate) {
        return memory.get(JAVA_LONG, coordinate) == 0
                && MemorySegment.mismatch(memory, coordinate, coordinate + width, memory, zero, zero + width) < 0;
    }

    // A handle is only fast where it is a constant, hence the branches.

    private void subtract(long out, long a, long b) {
        if (extension) {
            Blst.run(Blst.Field.FP2.subtract(), base + out, base + a, base + b);
        } else {
            Blst.run(Blst.Field.FP.subtract(), base + out, base + a, base + b);
        }
    }

    private void multiply(long out, long a, long b) {
        if (extension) {
            Blst.run(Blst.Field.FP2.multiply(), base + out, base + a, base + b);
        } else {
            Blst.run(Blst.Field.FP.multiply(), base + out, base + a, base + b);
        }
    }

    private void square(long out, long a) {
        if (extension) {
            Blst.run(Blst.Field.FP2.square(), base + out, base + a);
        } else {
            Blst.run(Blst.Field.FP.square(), base + out, base + a);
        }
    }
}
