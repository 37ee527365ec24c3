package cuzk4j.engine.host;

import cuzk4j.support.TimeSource;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;

/** Runs actions again and again, even after they have thrown. Each has a thread, so one that blocks delays no other. */
public final class Repeater implements AutoCloseable {
    private final ExecutorService threads = Threads.onDemand("timer");
    private final CountDownLatch closed = new CountDownLatch(1);
    private final TimeSource time;
    private final Consumer<Throwable> onFailure;

    public Repeater(TimeSource time, Consumer<Throwable> onFailure) {
        this.time = time;
        this.onFailure = onFailure;
    }

    public void every(Duration period, Runnable action) {
        threads.execute(() -> {
            while (closed.getCount() > 0) {
                try {
                    if (!time.await(closed::await, period)) {
                        action.run();
                    }
                } catch (InterruptedException | RuntimeException | Error e) {
                    onFailure.accept(e);
                }
            }
        });
    }

    @Override
    public void close() {
        closed.countDown();
        Threads.finish(threads);
    }
}
