package cuzk4j.cuda.prepare;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import java.lang.foreign.MemorySegment;
import java.util.function.ObjIntConsumer;

/** An array of points on the card, in Jacobian coordinates, and the work on it, cut into short launches. */
final class CardPoints {
    private static final int THREADS = 128;
    private static final int JACOBIAN_BYTES = 144;
    private static final int MOST_STAGED = 1 << 18;

    /** A launch gives each resident thread this many multiplications in turn, whatever the size of the card. */
    private static final int WAVES = 8;

    private static final int RESIDENT_THREADS_EACH = 3 * THREADS;

    /** Puts the scalars of some of the points that are to be multiplied at the start of a region. */
    @FunctionalInterface
    interface ScalarWriter {
        void write(int first, int count, Region into);
    }

    private final Card card;
    private final Stream stream;
    private final int capacity;
    private final int perLaunch;
    private final Region points;
    private final Region staging;
    private final Region scalars;

    CardPoints(Card card, CardMemory memory, int capacity, int mostAtOnce) {
        this.card = card;
        this.stream = card.compute();
        this.capacity = capacity;
        perLaunch = Math.min(Math.min(capacity, mostAtOnce), WAVES * RESIDENT_THREADS_EACH * card.multiprocessors());
        points = memory.allocate((long) capacity * JACOBIAN_BYTES);
        staging = memory.allocate((long) Math.min(perLaunch, MOST_STAGED) * G1.AFFINE_BYTES);
        scalars = memory.allocate((long) perLaunch * Fr.BYTES);
    }

    int capacity() {
        return capacity;
    }

    Region region() {
        return points;
    }

    /** Fills the first points from an array of the host's. */
    void upload(MemorySegment array) {
        forEachStaged(array, (part, first) -> {
            long count = part.byteSize() / G1.AFFINE_BYTES;
            stream.upload(part, staging);
            launch("pointsFromAffine", count, staging, count, from(first));
        });
    }

    /** Fills an array of the host's from the first points, and waits for it. */
    void download(MemorySegment array) {
        forEachStaged(array, (part, first) -> {
            long count = part.byteSize() / G1.AFFINE_BYTES;
            launch("pointsToAffine", count, from(first), count, staging);
            stream.download(staging, part);
        });
        stream.synchronize();
    }

    /** Multiplies the points whose numbers a list holds or, with {@link Region#NONE} for it, the first ones. */
    void multiply(int count, Region list, ScalarWriter writer) {
        for (int first = 0; first < count; first += perLaunch) {
            int size = Math.min(perLaunch, count - first);
            writer.write(first, size, scalars);
            if (list.equals(Region.NONE)) {
                launch("multiplyPoints", size, from(first), list, scalars, size);
            } else {
                launch("multiplyPoints", size, points, list.from((long) first * Integer.BYTES), scalars, size);
            }
        }
    }

    /** Multiplies the listed points by |z|³, or by its negative. */
    void turnQuarter(int count, Region list, boolean negative) {
        int most = 3 * perLaunch;
        for (int first = 0; first < count; first += most) {
            int size = Math.min(most, count - first);
            launch("turnPoints", size, points, list.from((long) first * Integer.BYTES), size, negative ? 1 : 0);
        }
    }

    /** The sum of the first points, which it overwrites. */
    G1 sum(int count) {
        for (int left = count; left > 1; left -= left / 2) {
            launch("foldPoints", left / 2, points, left - left / 2, left);
        }
        return G1.GROUP.fromJacobian(stream.read(points.first(JACOBIAN_BYTES)));
    }

    void launch(String kernel, long threads, Object... arguments) {
        stream.launch(card.kernel(kernel), threads, arguments);
    }

    private Region from(int first) {
        return points.from((long) first * JACOBIAN_BYTES);
    }

    private void forEachStaged(MemorySegment array, ObjIntConsumer<MemorySegment> body) {
        for (long offset = 0; offset < array.byteSize(); offset += staging.bytes()) {
            long bytes = Math.min(staging.bytes(), array.byteSize() - offset);
            body.accept(array.asSlice(offset, bytes), (int) (offset / G1.AFFINE_BYTES));
        }
    }
}
