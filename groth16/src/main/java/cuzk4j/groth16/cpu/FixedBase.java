package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.curve.Buckets;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Many multiples of a group's generator. A table holds every digit of every window, so each takes only additions. */
final class FixedBase<P extends Point<P>> {
    private final Group<P> group;
    private final BoothWindows windows;
    private final Arena arena;

    /** Point k of row w is (k + 1) times the weight of window w, times the generator. */
    private final MemorySegment[] rows;

    /** Sizes the table for so many multiples. */
    FixedBase(Group<P> group, long multiples, Arena arena) {
        this.group = group;
        this.windows = BoothWindows.cheapest(multiples, 1);
        this.arena = arena;
        this.rows = new MemorySegment[windows.count()];
    }

    /** Must come before {@link #multiply}. */
    Phase prepare(TaskStage stage) {
        long cost = (long) Phase.ADDITION_COST * rows.length * windows.magnitudes();
        return new Phase(stage, cost, rows.length, Row::new);
    }

    /** What one multiple costs. */
    int cost() {
        return Phase.ADDITION_COST * rows.length;
    }

    /** The generator times each scalar, as an array in {@code resultArena}. */
    MemorySegment multiply(Fr[] scalars, Arena resultArena) {
        FrVector plain = FrVector.of(resultArena, scalars);
        FrVector toPlain = FrVector.of(resultArena, BoothWindows.TO_PLAIN);
        for (int i = 0; i < scalars.length; i++) {
            plain.multiply(i, plain, i, toPlain, 0);
        }
        Buckets<P> multiples = new Buckets<>(group, scalars.length, resultArena);
        for (int window = 0; window < rows.length; window++) {
            for (int i = 0; i < scalars.length; i++) {
                int digit = windows.digit(plain, i, window);
                if (digit != 0) {
                    multiples.add(i, rows[window], Math.abs(digit) - 1, digit < 0);
                }
            }
        }
        return multiples.sums();
    }

    /** Extends a row by adding its last point to the first ones. */
    private final class Row implements Phase.Item {
        private static final int MAX_GROWTH = 1024;

        private final int window;
        private final Buckets<P> points = new Buckets<>(group, windows.magnitudes(), arena);
        private int filled = 1;

        Row(int window) {
            this.window = window;
            group.generator().multiply(windows.weight(window)).storeAffine(points.sums());
        }

        @Override
        public boolean advance() {
            MemorySegment known = points.sums();
            int growth = Math.min(filled, MAX_GROWTH);
            for (int i = 0; i < growth; i++) {
                points.add(filled + i, known, i, false);
                points.add(filled + i, known, filled - 1, false);
            }
            filled += growth;
            rows[window] = points.sums();
            return filled == windows.magnitudes();
        }
    }
}
