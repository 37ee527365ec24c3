package cuzk4j.filecoin.merkle;

import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Workers;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Parallel loops whose outcome does not depend on the threads' timing. */
public final class Parallel {
    private Parallel() {}

    /** The results for 0 to count - 1, made {@code grain} at a time. Faults are reported as by {@link #forEach}. */
    public static <T> List<T> map(Workers workers, int count, int grain, IntFunction<T> body) {
        AtomicReferenceArray<T> results = new AtomicReferenceArray<>(count);
        forEach(workers, Math.ceilDiv(count, grain), item -> {
            for (int i = item * grain; i < Math.min((item + 1) * grain, count); i++) {
                results.set(i, body.apply(i));
            }
        });
        return IntStream.range(0, count).mapToObj(results::get).toList();
    }

    /** Runs every item. If the request is at fault in several, the one with the lowest index is reported. */
    public static void forEach(Workers workers, int count, IntConsumer body) {
        InvalidRequestException[] faults = new InvalidRequestException[count];
        workers.forEach(count, item -> {
            try {
                body.accept(item);
            } catch (InvalidRequestException e) {
                faults[item] = e;
            }
        });
        for (InvalidRequestException fault : faults) {
            if (fault != null) {
                throw fault;
            }
        }
    }
}
