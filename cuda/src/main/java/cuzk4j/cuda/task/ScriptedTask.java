package cuzk4j.cuda.task;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CudaEvent;
import cuzk4j.cuda.driver.SlowCalls;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Script} one step ahead of the card, so that the card never waits for the host, and times its stages. */
public final class ScriptedTask<T> implements Task<T> {
    /** How long a step waits for other threads before it lets the card's thread look at other work. */
    public static final Duration POLL_TIMEOUT = Duration.ofMillis(2);

    private record Queued(TaskStage stage, CudaEvent start, CudaEvent end) {}

    private final Workspace workspace;
    private final Function<Script, Supplier<T>> writer;
    private final Script script = new Script();
    private final Deque<Queued> queued = new ArrayDeque<>();
    private final Map<String, Long> stageNanos = new LinkedHashMap<>();
    private @Nullable Supplier<T> outcome;
    private boolean waiting;
    private long waitingSince;
    private volatile boolean finished;

    /** {@code writer} fills the script at the first step. Its supplier gives the result after the script has run. */
    public ScriptedTask(Workspace workspace, Function<Script, Supplier<T>> writer) {
        this.workspace = workspace;
        this.writer = writer;
    }

    @Override
    public boolean step() {
        workspace.card().makeCurrent();
        if (outcome == null) {
            workspace.acquire(this);
            outcome = writer.apply(script);
        }
        return workspace.isUrgent() ? SlowCalls.without(this::advance) : advance();
    }

    @Override
    public T result() {
        if (!finished || outcome == null) {
            throw new IllegalStateException("The task has not finished");
        }
        return outcome.get();
    }

    @Override
    public boolean waitsForDisk() {
        return waiting && script.next().gate().idleStage() == TaskStage.DISK_WAIT;
    }

    @Override
    public double progress() {
        return script.progress();
    }

    @Override
    public Map<String, Long> stageNanos() {
        return new LinkedHashMap<>(stageNanos);
    }

    @Override
    public void close() {
        if (!finished) {
            Card card = workspace.card();
            card.makeCurrentQuietly();
            script.end();
            card.compute().drain();
            card.copy().drain();
            while (!queued.isEmpty()) {
                discardOldest();
            }
            workspace.release(this);
        }
    }

    /** An urgent task is short, and runs whole: between its steps it would queue behind the other lane's. */
    private boolean advance() {
        int earlier = queued.size();
        boolean enough = false;
        while (!enough && script.hasNext()) {
            Script.Step step = script.next();
            if (!isOpen(step.gate())) {
                return false;
            }
            earlier = Math.min(earlier, queued.size());
            queue(step);
            enough = !step.brief() && !workspace.isUrgent();
        }
        boolean last = !script.hasNext();
        awaitOldest(last ? queued.size() : earlier);
        if (last) {
            script.end();
            workspace.release(this);
            finished = true;
        }
        return finished;
    }

    /** Only the time in which the card has nothing left to do counts as waiting. */
    private boolean isOpen(Script.Gate gate) {
        if (!waiting && !gate.opens().test(Duration.ZERO)) {
            awaitOldest(queued.size());
            waiting = true;
            waitingSince = System.nanoTime();
        }
        if (waiting && gate.opens().test(POLL_TIMEOUT)) {
            waiting = false;
            stageNanos.merge(gate.idleStage().label(), System.nanoTime() - waitingSince, Long::sum);
        }
        return !waiting;
    }

    private void queue(Script.Step step) {
        Queued timing = new Queued(step.stage(), new CudaEvent(), new CudaEvent());
        queued.add(timing);
        Stream stream = workspace.card().compute();
        stream.record(timing.start());
        script.runNext();
        stream.record(timing.end());
    }

    private void awaitOldest(int count) {
        for (int i = 0; i < count; i++) {
            Queued oldest = queued.element();
            oldest.end().await();
            long nanos = oldest.end().nanosSince(oldest.start());
            stageNanos.merge(oldest.stage().label(), nanos, Long::sum);
            workspace.addBusyNanos(oldest.stage() == TaskStage.COPY_WAIT ? 0 : nanos);
            discardOldest();
        }
    }

    private void discardOldest() {
        Queued oldest = queued.remove();
        oldest.start().close();
        oldest.end().close();
    }
}
