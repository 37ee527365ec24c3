package cuzk4j.engine.runtime;

import cuzk4j.engine.host.Threads;
import cuzk4j.engine.model.EngineListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads that run other modules' code, so that no card and no lock waits for it. One answers callers and tells
 * the listeners that never block. The log and each sink have their own, which nothing waits for.
 */
public final class Listeners implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    /** How long a stop waits for all sinks together. */
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);

    private record Slow(EngineListener listener, Sink sink) {}

    private final List<EngineListener> quick = new CopyOnWriteArrayList<>();
    private final List<Slow> slow = new CopyOnWriteArrayList<>();
    private final AtomicLong lost = new AtomicLong();
    private final Sink log = new Sink("log", lost);

    /** Once it is closed, late callers get their refusals on their own threads. */
    private final ExecutorService replies = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.named("replies"), (late, _) -> late.run());

    public void add(EngineListener listener) {
        quick.add(listener);
    }

    public void addSink(EngineListener listener) {
        slow.add(new Slow(listener, new Sink("sink", lost)));
    }

    public long lost() {
        return lost.get();
    }

    /** Runs a call of a logger, unless the log is too far behind. */
    public void log(Runnable line) {
        log.offer(line);
    }

    void tell(Consumer<EngineListener> news) {
        quick.forEach(listener -> reply(() -> news.accept(listener)));
        slow.forEach(each -> each.sink.offer(guarded(() -> news.accept(each.listener))));
    }

    /** This must not be lost, nor wait behind what a sink is stuck in. */
    void tellFatal(String reason) {
        quick.forEach(listener -> reply(() -> listener.fatal(reason)));
        slow.forEach(each -> reply(() -> Threads.named("fatal")
                .newThread(() -> each.listener.fatal(reason))
                .start()));
    }

    /** Runs an action that never blocks, after all earlier ones. */
    void reply(Runnable action) {
        replies.execute(guarded(action));
    }

    @Override
    public void close() {
        Threads.finish(replies);
        long deadline = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
        slow.forEach(each -> each.sink.close(deadline));
        log.close(deadline);
    }

    private Runnable guarded(Runnable action) {
        return () -> {
            try {
                action.run();
            } catch (RuntimeException e) {
                log(() -> LOG.error("a listener failed", e));
            }
        };
    }
}
