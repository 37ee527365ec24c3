package cuzk4j.engine.host;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs actions again and again. An executor alone would silently drop an action for good once it has thrown. */
public final class Repeater implements AutoCloseable {
    private final ScheduledExecutorService timer;
    private final Consumer<Throwable> onFailure;

    /** With a thread for each action, one that blocks delays no other. */
    public Repeater(int threads, Consumer<Throwable> onFailure) {
        this.timer = Executors.newScheduledThreadPool(threads, Threads.named("timer"));
        this.onFailure = onFailure;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The actions end with the timer.
    public void every(Duration period, Runnable action) {
        Runnable guarded = () -> {
            try {
                action.run();
            } catch (RuntimeException | Error e) {
                onFailure.accept(e);
            }
        };
        timer.scheduleWithFixedDelay(guarded, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        Threads.finish(timer);
    }
}
