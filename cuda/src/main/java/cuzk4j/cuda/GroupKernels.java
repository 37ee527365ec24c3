package cuzk4j.cuda;

import cuzk4j.groth16.Query;
import cuzk4j.math.Group;
import java.util.Locale;

/** The kernels of G1 or of G2, and the sizes of the points that they work on. */
record GroupKernels(Card card, Group<?> group) {
    static final int THREADS = 128;

    static GroupKernels of(Card card, Query query) {
        return new GroupKernels(card, query.group());
    }

    boolean isG2() {
        return group.equals(Query.B_G2.group());
    }

    Kernel get(String name) {
        String suffix = isG2() ? "G2" : "G1";
        return card.kernel(suffix.toLowerCase(Locale.ROOT), name + suffix, THREADS);
    }

    /** Queues one thread for each of {@code count} items. */
    void launch(String name, long count, Object... arguments) {
        card.compute().launch(get(name), count, arguments);
    }

    /** The threads of a kernel that the card runs at once. */
    long residentThreads(String name) {
        return (long) card.multiprocessors() * get(name).blocksEach() * THREADS;
    }

    long affineBytes() {
        return group.affineBytes();
    }

    long jacobianBytes() {
        return affineBytes() * 3 / 2;
    }

    /** A bucket, in XYZZ coordinates. */
    long bucketBytes() {
        return affineBytes() * 2;
    }
}
