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

/** The one thread that runs other modules' code and writes the log, so that no card and no lock ever waits for either. */
public final class Listeners implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    private final List<EngineListener> listeners = new CopyOnWriteArrayList<>();

    /** Once it is closed, late callers get their refusals on their own threads. */
    private final ExecutorService thread = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.named("notices"), (late, _) -> late.run());

    public void add(EngineListener listener) {
        listeners.add(listener);
    }

    void tell(Consumer<EngineListener> news) {
        listeners.forEach(listener -> later(() -> news.accept(listener)));
    }

    /** Runs an action after all earlier ones. */
    public void later(Runnable action) {
        thread.execute(() -> {
            try {
                action.run();
            } catch (RuntimeException e) {
                LOG.error("a listener failed", e);
            }
        });
    }

    @Override
    public void close() {
        Threads.finish(thread);
    }
}
