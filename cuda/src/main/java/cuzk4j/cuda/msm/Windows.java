package cuzk4j.cuda.msm;

/**
 * How a scalar is cut into signed digits: {@code count} windows that cover 255 bits, the wider ones first. Buckets are
 * counted in units, one for a narrow window and two for a wide one, so that summing them treats all units alike.
 */
record Windows(int count) {
    private static final int SCALAR_BITS = 255;

    /** The width of a narrow window. */
    int bits() {
        return SCALAR_BITS / count;
    }

    /** How many windows have one bit more. */
    int wide() {
        return SCALAR_BITS % count;
    }

    int width(int window) {
        return window < wide() ? bits() + 1 : bits();
    }

    /** A unit has 2^unitBits buckets. */
    int unitBits() {
        return bits() - 1;
    }

    int units() {
        return count + wide();
    }

    /** With the windows of several scalar lists numbered one after another. */
    int firstUnit(int window) {
        int own = window % count;
        return window / count * units() + own + Math.min(own, wide());
    }

    long firstBucket(int window) {
        return (long) firstUnit(window) << unitBits();
    }
}
