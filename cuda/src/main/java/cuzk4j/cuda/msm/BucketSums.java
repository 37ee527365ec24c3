package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.lang.foreign.MemorySegment;

/**
 * Sums equal units of buckets on the card, down to two points a unit, and keeps those for the host: the plain sum, and
 * the sum weighted 1, 2, 3 and so on.
 */
final class BucketSums {
    private static final int JOIN_BITS = 2;
    private static final int WIDEST_BITS = 6;

    private final GroupKernels kernels;
    private final int units;
    private final int unitBits;
    /** Each thread of the first level sums 2^firstBits buckets. */
    private final int firstBits;

    private MemorySegment points = MemorySegment.NULL;

    BucketSums(GroupKernels kernels, int units, int unitBits) {
        this.kernels = kernels;
        this.units = units;
        this.unitBits = unitBits;
        long share = ((long) units << unitBits) / kernels.residentThreads("sumBuckets");
        int bits = Math.clamp(Long.SIZE - 1L - Long.numberOfLeadingZeros(share), JOIN_BITS, WIDEST_BITS);
        firstBits = Math.min(bits, unitBits);
    }

    long spareBytes() {
        return firstLevelBytes() + Math.max(firstLevelBytes() / 2, units * spanBytes());
    }

    /** Sums buckets that are keyed by digit. */
    void sumDigits(Region buckets, Region spare) {
        kernels.launch("sumBuckets", firstSpans(), buckets, 1 << firstBits, firstSpans(), spare);
        finish(spare);
    }

    /** Sums one set of buckets that are keyed by bit pattern. Each unit is a witness, and has only a plain sum. */
    void sumPatterns(Region buckets, Region spare) {
        kernels.launch("sumPatterns", firstSpans(), buckets, 1 << firstBits, firstSpans(), spare, units);
        finish(spare);
    }

    <P extends Point<P>> P plain(Group<P> group, int unit) {
        return point(group, 2 * unit);
    }

    <P extends Point<P>> P weighted(Group<P> group, int unit) {
        return point(group, 2 * unit + 1);
    }

    private void finish(Region spare) {
        Region spans = spare;
        Region other = spare.from(firstLevelBytes());
        for (int bits = firstBits; bits < unitBits; bits += JOIN_BITS) {
            int joined = Math.min(JOIN_BITS, unitBits - bits);
            long count = (long) units << (unitBits - bits - joined);
            kernels.launch("joinSpans", count, spans, 1 << joined, bits, count, other);
            Region written = other;
            other = spans;
            spans = written;
        }
        kernels.launch("toJacobian", 2L * units, spans, 2 * units, other);
        points = kernels.card().compute().read(other.first(2 * kernels.jacobianBytes() * units));
    }

    private <P extends Point<P>> P point(Group<P> group, int index) {
        return group.fromJacobian(points.asSlice(index * kernels.jacobianBytes(), kernels.jacobianBytes()));
    }

    private long firstSpans() {
        return (long) units << (unitBits - firstBits);
    }

    private long firstLevelBytes() {
        return firstSpans() * spanBytes();
    }

    private long spanBytes() {
        return 2 * kernels.bucketBytes();
    }
}
