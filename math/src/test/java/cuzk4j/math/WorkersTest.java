package cuzk4j.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
    private final Workers workers = Workers.common();

    @Test
    void nestedLoopsVisitEveryIndexOnce() {
        AtomicIntegerArray visits = new AtomicIntegerArray(1003);
        workers.forEach(59, row -> workers.forEach(17, column -> visits.incrementAndGet(17 * row + column)));
        assertThat(IntStream.range(0, 1003).map(visits::get)).containsOnly(1);
    }

    @Test
    void aFailureIsRethrownOnceNothingRuns() {
        AtomicInteger running = new AtomicInteger();
        RuntimeException failure = new IllegalStateException();
        assertThatThrownBy(() -> workers.forEach(100, item -> {
                    if (item == 5) {
                        throw failure;
                    }
                    running.incrementAndGet();
                    LockSupport.parkNanos(2_000_000);
                    running.decrementAndGet();
                }))
                .isSameAs(failure);
        assertThat(running).hasValue(0);
    }
}
