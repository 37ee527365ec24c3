package cuzk4j.math;

import cuzk4j.support.ParallelLoop;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntConsumer;

/**
 * The threads that a computation may use. Library code makes none of its own, so the caller decides on priority and
 * cancellation, which take effect between items: keep an item between 1 and 20 ms.
 */
@FunctionalInterface
public interface Workers {
    /** Runs every item on the caller's thread, in order. */
    Workers SERIAL = (count, body) -> {
        for (int item = 0; item < count; item++) {
            body.accept(item);
        }
    };

    /**
     * Runs the items 0 to count - 1 in parallel, the caller taking part. Calls may nest. The first failure is rethrown,
     * and no item is still running when this returns or throws.
     */
    void forEach(int count, IntConsumer body);

    /** One thread for each processor, shared by the whole process. */
    static Workers common() {
        return (count, body) -> ParallelLoop.forEach(
                count, body, ForkJoinPool.commonPool(), Runtime.getRuntime().availableProcessors() - 1);
    }
}
