package cuzk4j.math;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One parallel loop on the JDK's common pool. The caller waits only for items that another thread has already begun,
 * so nested loops cannot deadlock.
 */
final class CommonWorkers {
    private final int count;
    private final IntConsumer body;
    private final AtomicInteger next = new AtomicInteger();
    private final Semaphore finished = new Semaphore(0);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private CommonWorkers(int count, IntConsumer body) {
        this.count = count;
        this.body = body;
    }

    static void forEach(int count, IntConsumer body) {
        CommonWorkers loop = new CommonWorkers(count, body);
        int helpers = Math.min(count, Runtime.getRuntime().availableProcessors()) - 1;
        for (int i = 0; i < helpers; i++) {
            ForkJoinPool.commonPool().execute(loop::work);
        }
        loop.work();
        loop.finished.acquireUninterruptibly(count);
        switch (loop.failure.get()) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case Throwable e -> throw new IllegalStateException(e);
        }
    }

    private void work() {
        for (int item = next.getAndIncrement(); item < count; item = next.getAndIncrement()) {
            try {
                if (failure.get() == null) {
                    body.accept(item);
                }
            } catch (Throwable e) {
                failure.compareAndSet(null, e);
            }
            finished.release();
        }
    }
}
