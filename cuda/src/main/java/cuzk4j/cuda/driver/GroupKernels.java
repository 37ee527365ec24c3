package cuzk4j.cuda.driver;

import cuzk4j.groth16.Query;
import cuzk4j.math.curve.Group;
import java.lang.foreign.MemorySegment;

/** The kernels of G1 or of G2, and the sizes of the points that they work on. */
public record GroupKernels(Card card, Group<?> group) {
    public static final int THREADS = 128;

    public static GroupKernels of(Card card, Query query) {
        return new GroupKernels(card, query.group());
    }

    public boolean isG2() {
        return group.equals(Query.B_G2.group());
    }

    public Kernel get(String name) {
        return card.kernel(name + (isG2() ? "G2" : "G1"));
    }

    /** Queues one thread for each of {@code count} items. */
    public void launch(String name, long count, Object... arguments) {
        card.compute().launch(get(name), count, arguments);
    }

    /** Encodes points in place, as a parameter file holds them, and waits until they fill {@code to}. */
    public void downloadEncoded(Region points, MemorySegment to) {
        long count = to.byteSize() / affineBytes();
        launch("encode", count, points, count);
        card.compute().download(points, to);
        card.compute().synchronize();
    }

    /** The threads of a kernel that the card runs at once. */
    public long residentThreads(String name) {
        return (long) card.multiprocessors() * get(name).blocksEach() * THREADS;
    }

    public long affineBytes() {
        return group.affineBytes();
    }

    public long jacobianBytes() {
        return affineBytes() * 3 / 2;
    }

    /** A bucket, in XYZZ coordinates. */
    public long bucketBytes() {
        return affineBytes() * 2;
    }
}
