package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.TaskStage;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/**
 * A part of a CPU task whose items are independent. A phase starts when the one before it has ended.
 *
 * @param cost roughly, in multiplications of the scalar field; it only weighs the progress
 * @param begin makes an item
 */
record Phase(TaskStage stage, long cost, int items, IntFunction<Item> begin) {
    /** What an addition in G1 costs. */
    static final int ADDITION_COST = 14;

    /** Work that can pause, and go on on another thread. */
    @FunctionalInterface
    interface Item extends AutoCloseable {
        /** Works for some milliseconds at most, and returns true when finished. */
        boolean advance();

        @Override
        default void close() {}
    }

    /** Work on the indexes from {@code from} up to, but without, {@code to}. */
    @FunctionalInterface
    interface RangeBody {
        void accept(int from, int to);
    }

    /** A phase whose items are short enough to run at once. */
    static Phase of(TaskStage stage, long cost, int items, IntConsumer body) {
        return new Phase(stage, cost, items, item -> () -> {
            body.accept(item);
            return true;
        });
    }

    /** A phase over the indexes below {@code size}, each of which costs {@code unitCost}. */
    static Phase ranges(TaskStage stage, int size, int grain, int unitCost, RangeBody body) {
        return of(stage, (long) size * unitCost, Math.ceilDiv(size, grain), item -> {
            int from = item * grain;
            body.accept(from, from + Math.min(grain, size - from));
        });
    }

    /** The same work, counted towards another stage. */
    Phase in(TaskStage other) {
        return new Phase(other, cost, items, begin);
    }

    static Phase single(TaskStage stage, Runnable body) {
        return of(stage, 1, 1, _ -> body.run());
    }
}
