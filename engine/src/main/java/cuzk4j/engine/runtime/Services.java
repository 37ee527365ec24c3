package cuzk4j.engine.runtime;

import cuzk4j.engine.host.WorkerPool;
import cuzk4j.engine.params.Parameters;
import cuzk4j.engine.scheduler.Event;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * What the parts that carry out commands share.
 *
 * @param events the way back to the scheduler; never to be called while a command is being accepted
 * @param background for work that blocks or is long and serial: files, compiling, pinning memory
 */
public record Services(
        Consumer<Event> events,
        WorkerPool pool,
        Executor background,
        Registry registry,
        Parameters parameters,
        Timeline timeline,
        Listeners listeners) {}
