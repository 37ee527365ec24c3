package cuzk4j.engine.runtime;

import cuzk4j.engine.host.Threads;
import cuzk4j.engine.model.EngineListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that answers callers and tells listeners, so that no card and no lock waits for other modules' code. */
public final class Listeners implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    private final List<EngineListener> all = new CopyOnWriteArrayList<>();

    /** Once it is closed, late callers get their refusals on their own threads. */
    private final ExecutorService replies = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.named("replies"), (late, _) -> late.run());

    public void add(EngineListener listener) {
        all.add(listener);
    }

    void tell(Consumer<EngineListener> news) {
        all.forEach(listener -> reply(() -> news.accept(listener)));
    }

    /** Runs an action that never blocks, after all earlier ones. */
    void reply(Runnable action) {
        replies.execute(() -> {
            try {
                action.run();
            } catch (RuntimeException e) {
                LOG.error("a listener failed", e);
            }
        });
    }

    @Override
    public void close() {
        Threads.finish(replies);
    }
}
