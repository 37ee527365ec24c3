package cuzk4j.server.log;

import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Callbacks whose own failure is logged. A bare {@code thenRun} would lose it. */
public final class Futures {
    private static final Logger LOG = LoggerFactory.getLogger(Futures.class);

    private Futures() {}

    /** Runs the action when the future completes in any way, at once if it has. */
    public static void afterwards(CompletableFuture<?> future, Runnable action) {
        future.handle((_, _) -> {
                    action.run();
                    return true;
                })
                .exceptionally(error -> {
                    LOG.error("a callback failed", error);
                    return false;
                });
    }
}
