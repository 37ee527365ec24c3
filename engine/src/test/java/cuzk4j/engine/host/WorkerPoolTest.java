package cuzk4j.engine.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Rank;
import cuzk4j.math.Workers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkerPoolTest {
    private static final Rank NORMAL = new Rank(Priority.NORMAL, 1, 0);
    private static final Rank HIGH = new Rank(Priority.HIGH, 2, 0);

    @Test
    void nestedLoopsRunEveryItemOnceOnNoMoreThreadsThanAllowed() {
        try (WorkerPool pool = new WorkerPool(3)) {
            Workers workers = pool.workers(() -> NORMAL, () -> false);
            AtomicIntegerArray runs = new AtomicIntegerArray(200 * 200);
            Set<Thread> threads = ConcurrentHashMap.newKeySet();
            CompletableFuture.runAsync(
                            () -> workers.forEach(
                                    200,
                                    outer -> workers.forEach(outer, inner -> {
                                        threads.add(Thread.currentThread());
                                        runs.incrementAndGet(outer * 200 + inner);
                                    })),
                            task -> pool.execute(NORMAL, task))
                    .join();
            for (int i = 0; i < runs.length(); i++) {
                assertThat(runs.get(i)).isEqualTo(i % 200 < i / 200 ? 1 : 0);
            }
            assertThat(threads).hasSizeLessThanOrEqualTo(3);
        }
    }

    @Test
    void oneLoopGetsAllThreads() {
        try (WorkerPool pool = new WorkerPool(3)) {
            Phaser together = new Phaser(4);
            pool.workers(() -> NORMAL, () -> false).forEach(4, _ -> together.arriveAndAwaitAdvance());
            assertThat(together.getPhase()).isOne();
        }
    }

    @Test
    void betterRankedWorkRunsBetweenTheItemsOfALoop() {
        try (WorkerPool pool = new WorkerPool(1)) {
            List<String> order = new CopyOnWriteArrayList<>();
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            pool.execute(
                    NORMAL,
                    () -> pool.workers(() -> NORMAL, () -> false).forEach(2, item -> {
                        order.add("item " + item);
                        if (item == 0) {
                            pool.execute(NORMAL.withPart(1), () -> done.complete(order.add("later")));
                            pool.execute(HIGH, () -> order.add("urgent"));
                        }
                    }));
            done.join();
            assertThat(order).containsExactly("item 0", "urgent", "item 1", "later");
        }
    }

    @Test
    void aCriticalTaskRunsWhileEveryThreadIsInSerialCode() {
        try (WorkerPool pool = new WorkerPool(1)) {
            CompletableFuture<String> blocked = new CompletableFuture<>();
            CompletableFuture<String> critical = new CompletableFuture<>();
            pool.execute(NORMAL, () -> {
                blocked.complete("");
                critical.join();
            });
            blocked.join();
            pool.execute(
                    new Rank(Priority.CRITICAL, 3, 0),
                    () -> critical.complete(Thread.currentThread().getName()));
            assertThat(critical.join()).isEqualTo("engine-worker-critical");
        }
    }

    @Test
    void aFailureOrACancellationEndsTheLoopWithNoItemRunning() {
        try (WorkerPool pool = new WorkerPool(3)) {
            AtomicInteger begun = new AtomicInteger();
            AtomicInteger ended = new AtomicInteger();
            Workers workers = pool.workers(() -> NORMAL, () -> begun.get() >= 100);
            assertThatThrownBy(() -> workers.forEach(1, _ -> {
                        throw new ArithmeticException();
                    }))
                    .isInstanceOf(ArithmeticException.class);
            assertThatThrownBy(() -> workers.forEach(10_000, _ -> {
                        begun.incrementAndGet();
                        ended.incrementAndGet();
                    }))
                    .isInstanceOf(CancellationException.class);
            assertThat(ended.get()).isEqualTo(begun.get()).isBetween(100, 103);
        }
    }

    @Test
    void aCriticalLoopRunsInParallelWhileEveryThreadIsInALongItem() {
        Phaser taken = new Phaser(4);
        CompletableFuture<Void> done = new CompletableFuture<>();
        try (WorkerPool busy = new WorkerPool(3)) {
            for (int i = 0; i < 3; i++) {
                busy.execute(new Rank(Priority.NORMAL, i, 0), () -> {
                    taken.arrive();
                    done.join();
                });
            }
            taken.arriveAndAwaitAdvance();
            Rank critical = new Rank(Priority.CRITICAL, 3, 0);
            Phaser together = new Phaser(3);
            busy.execute(critical, () -> {
                busy.workers(() -> critical, () -> false).forEach(3, _ -> together.arriveAndAwaitAdvance());
                done.complete(null);
            });
            assertThat(done).succeedsWithin(Duration.ofMinutes(2));
        }
    }
}
