package cuzk4j.cuda.task;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CudaEvent;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.backend.Task;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Script} one step ahead of the card, so that the card never waits for the host, and times its stages. */
public final class ScriptedTask<T> implements Task<T> {
    private record Queued(String stage, CudaEvent start, CudaEvent end) {}

    private final Workspace workspace;
    private final String firstStage;
    private final Function<Script, Supplier<T>> author;
    private final Deque<Queued> queued = new ArrayDeque<>();
    private final Map<String, Long> stageNanos = new LinkedHashMap<>();
    private List<Script.Step> steps = List.of();
    private @Nullable Supplier<T> outcome;
    private int next;
    private volatile boolean finished;

    /** {@code author} writes the script at the first step, and returns what makes the result once it has run. */
    public ScriptedTask(Workspace workspace, String firstStage, Function<Script, Supplier<T>> author) {
        this.workspace = workspace;
        this.firstStage = firstStage;
        this.author = author;
    }

    @Override
    public boolean step() {
        workspace.card().enter();
        if (outcome == null) {
            workspace.claim(this);
            Script script = new Script();
            outcome = author.apply(script);
            steps = script.steps();
        }
        // An urgent task is short, and runs whole: between its steps it would queue behind the other lane's.
        do {
            queue(steps.get(next++));
        } while (workspace.isUrgent() && next < steps.size());
        while (queued.size() > (next < steps.size() ? 1 : 0)) {
            awaitOldest();
        }
        finished = next == steps.size();
        if (finished) {
            workspace.release(this);
        }
        return finished;
    }

    @Override
    public T result() {
        if (!finished || outcome == null) {
            throw new IllegalStateException("The task has not finished");
        }
        return outcome.get();
    }

    @Override
    public double progress() {
        return steps.isEmpty() ? 0 : (double) next / steps.size();
    }

    @Override
    public Map<String, Long> stageNanos() {
        return new LinkedHashMap<>(stageNanos);
    }

    @Override
    public void close() {
        if (!finished) {
            Card card = workspace.card();
            card.enterQuietly();
            card.compute().drain();
            card.copy().drain();
            while (!queued.isEmpty()) {
                discardOldest();
            }
            workspace.release(this);
        }
    }

    private void queue(Script.Step step) {
        Queued timing = new Queued(step.stage(), new CudaEvent(), new CudaEvent());
        queued.add(timing);
        Stream stream = workspace.card().compute();
        stream.record(timing.start());
        step.work().run();
        stream.record(timing.end());
    }

    private void awaitOldest() {
        Queued oldest = queued.element();
        oldest.end().await();
        long nanos = oldest.end().nanosSince(oldest.start());
        stageNanos.merge(oldest.stage(), nanos, Long::sum);
        workspace.addBusyNanos(nanos);
        discardOldest();
    }

    private void discardOldest() {
        Queued oldest = queued.remove();
        oldest.start().close();
        oldest.end().close();
    }
}
