package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Pause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What all parts of the scheduler share: the settings, the time, fresh numbers and the commands not yet taken. */
final class Context {
    EngineConfig config;
    Pause pause = Pause.NONE;

    /** Nanoseconds since the engine was made. */
    long now;

    private final List<Command> outbox = new ArrayList<>();
    private long lastId;

    Context(EngineConfig config) {
        this.config = config;
    }

    /** Whether a pause holds the entry back. */
    boolean holds(QueueEntry entry) {
        return pause.holdsSealing() && entry instanceof Job && !entry.policy.deadline();
    }

    long nextId() {
        return ++lastId;
    }

    Duration since(long instant) {
        return Duration.ofNanos(now - instant);
    }

    boolean elapsed(Duration duration, long instant) {
        return since(instant).compareTo(duration) >= 0;
    }

    void emit(Command command) {
        outbox.add(command);
    }

    List<Command> takeCommands() {
        List<Command> commands = List.copyOf(outbox);
        outbox.clear();
        return commands;
    }
}
