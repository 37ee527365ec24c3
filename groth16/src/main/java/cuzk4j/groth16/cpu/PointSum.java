package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.curve.Buckets;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A sum over one array of bases, to which phases contribute. */
final class PointSum<P extends Point<P>> {
    private static final int BLOCKS_PER_ITEM = 16;

    private final Group<P> group;
    private final MemorySegment bases;
    private P total;

    PointSum(Group<P> group, MemorySegment bases) {
        this.group = group;
        this.bases = bases;
        this.total = group.infinity();
    }

    synchronized P total() {
        return total;
    }

    /** Adds the terms' bases themselves, as if every scalar were one. */
    Phase addBases(TaskStage stage, Terms terms) {
        int unitCost = additionCost() * (terms.size() / terms.blocks());
        return Phase.ranges(stage, terms.blocks(), BLOCKS_PER_ITEM, unitCost, (from, to) -> {
            try (Arena arena = Arena.ofConfined()) {
                Buckets<P> bucket = new Buckets<>(group, 1, arena);
                for (int block = from; block < to; block++) {
                    terms.forEach(block, (base, _) -> bucket.add(0, bases, base, false));
                }
                add(group.fromAffine(bucket.sums()));
            }
        });
    }

    /**
     * Adds each term's base times its scalar, by Pippenger's method. An item is a tile: one window of the scalars, over
     * all terms or, where there are many processors, over a share of them.
     */
    Phase addProducts(TaskStage stage, Terms terms, FrVector plainScalars) {
        int shares = Math.ceilDiv(CpuThreads.COUNT, 8);
        BoothWindows windows = BoothWindows.cheapest(terms.size() / shares, 2);
        long cost = (long) additionCost() * windows.count() * terms.size();
        return new Phase(
                stage,
                cost,
                windows.count() * shares,
                tile -> new Tile(terms, plainScalars, windows, tile / shares, tile % shares, shares));
    }

    private synchronized void add(P point) {
        total = total.add(point);
    }

    private int additionCost() {
        return Phase.ADDITION_COST * (group.affineBytes() == G1.AFFINE_BYTES ? 1 : 3);
    }

    /**
     * Sorts its bases into one bucket for each magnitude of a digit, and then weighs the buckets. For that they are laid
     * out as a grid and summed by row and by column, which is batched too and leaves few points to weigh.
     */
    private final class Tile implements Phase.Item {
        private final Arena arena = Arena.ofShared();
        private final Terms terms;
        private final FrVector scalars;
        private final BoothWindows windows;
        private final int window;
        private final int blockStride;
        private final int columns;
        private final int rows;
        private final Buckets<P> buckets;

        /** The sums of the columns, then of the rows. */
        private final Buckets<P> margins;

        private int nextBlock;
        private int nextRow;

        Tile(Terms terms, FrVector scalars, BoothWindows windows, int window, int firstBlock, int blockStride) {
            this.terms = terms;
            this.scalars = scalars;
            this.windows = windows;
            this.window = window;
            this.nextBlock = firstBlock;
            this.blockStride = blockStride;
            columns = 1 << (windows.bits() / 2);
            rows = windows.magnitudes() / columns;
            buckets = new Buckets<>(group, windows.magnitudes(), arena);
            margins = new Buckets<>(group, columns + rows, arena);
        }

        @Override
        public boolean advance() {
            if (nextBlock < terms.blocks()) {
                terms.forEach(nextBlock, this::sort);
                nextBlock += blockStride;
                return false;
            }
            if (nextRow < rows) {
                addToMargins(nextRow++);
                return false;
            }
            // The bucket in row r and column c holds the bases of magnitude r·columns + c + 1.
            P byColumn = weigh(0, columns);
            P byRow = weigh(columns + 1, columns + rows).multiply(Fr.of(columns));
            add(byColumn.add(byRow).multiply(windows.weight(window)));
            return true;
        }

        @Override
        public void close() {
            arena.close();
        }

        private void sort(int base, int scalar) {
            int digit = windows.digit(scalars, scalar, window);
            if (digit != 0) {
                buckets.add(Math.abs(digit) - 1, bases, base, digit < 0);
            }
        }

        private void addToMargins(int row) {
            MemorySegment sums = buckets.sums();
            for (int column = 0; column < columns; column++) {
                long bucket = (long) row * columns + column;
                margins.add(column, sums, bucket, false);
                margins.add(columns + row, sums, bucket, false);
            }
        }

        /** Once the margin {@code from}, plus twice the next, and so on. */
        private P weigh(int from, int to) {
            MemorySegment sums = margins.sums();
            P running = group.infinity();
            P weighed = running;
            for (int i = to - 1; i >= from; i--) {
                running = running.add(group.fromAffine(group.element(sums, i)));
                weighed = weighed.add(running);
            }
            return weighed;
        }
    }
}
