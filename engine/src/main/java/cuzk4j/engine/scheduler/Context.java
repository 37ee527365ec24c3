package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What all parts of the scheduler share: the settings, the time, fresh numbers and the commands not yet taken. */
final class Context {
    EngineConfig config;
    Pause pause = Pause.NONE;

    /** In a drain, the jobs that arrive from this time on are held. */
    long drainCutOff;

    /** Nanoseconds since the engine was made. */
    long now;

    private final List<Command> outbox = new ArrayList<>();
    private long lastId;

    Context(EngineConfig config, long lastId) {
        this.lastId = lastId;
        this.config = config;
    }

    /** Whether it is a sealing job that must wait, for an operator or for its circuit. */
    boolean holds(QueueEntry entry) {
        return entry instanceof Job job
                && !job.policy.deadline()
                && (paused(job) || (job.counted() && job.circuit != null && job.circuit.holdsSealing()));
    }

    /** Whether an operator would hold the job, if it is sealing. */
    boolean paused(Job job) {
        return pause == Pause.DRAINING ? job.arrivedAt >= drainCutOff : pause.holdsSealing();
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

    boolean longUnused(CircuitState circuit) {
        return elapsed(config.get(Setting.EVICTION_MIN_IDLE), circuit.lastUsed());
    }

    void emit(Command command) {
        outbox.add(command);
    }

    void inform(String message) {
        emit(new Command.Inform(message));
    }

    void warn(String message) {
        emit(new Command.Warn(message));
    }

    List<Command> takeCommands() {
        List<Command> commands = List.copyOf(outbox);
        outbox.clear();
        return commands;
    }
}
