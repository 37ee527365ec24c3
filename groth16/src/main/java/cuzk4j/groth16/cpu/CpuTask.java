package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.cpu.Phase.Item;
import java.lang.foreign.Arena;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs phases in steps. In a step every thread takes items until a common deadline, so a step is short on any
 * processor, and the threads end it together.
 */
final class CpuTask<T> implements Task<T> {
    private static final long STEP_NANOS = 20_000_000;

    /**
     * What a task does.
     *
     * @param result called once, after the last phase
     * @param abandon called instead if the task is closed before
     */
    record Plan<T>(List<Phase> phases, Supplier<T> result, Runnable abandon) {
        Plan(List<Phase> phases, Supplier<T> result) {
            this(phases, result, () -> {});
        }
    }

    private final CpuThreads threads;
    private final CpuLane lane;
    private final Arena scratch = Arena.ofShared();
    private final Plan<T> plan;
    private final long totalCost;
    private final Map<String, Long> stageNanos = new LinkedHashMap<>();

    private final AtomicInteger itemsBegun = new AtomicInteger();
    private final Deque<Item> paused = new ConcurrentLinkedDeque<>();
    private int phaseIndex;
    private long finishedCost;

    private TaskStage stage;
    private volatile double progress;
    private volatile @Nullable T result;

    /** The planner gets the arena for the task's scratch memory. */
    CpuTask(CpuThreads threads, CpuLane lane, Function<Arena, Plan<T>> planner) {
        this.threads = threads;
        this.lane = lane;
        try {
            plan = planner.apply(scratch);
        } catch (RuntimeException e) {
            scratch.close();
            throw e;
        }
        totalCost = plan.phases().stream().mapToLong(Phase::cost).sum();
        stage = plan.phases().getFirst().stage();
    }

    @Override
    public boolean step() {
        if (result != null) {
            return true;
        }
        if (!scratch.scope().isAlive()) {
            throw new IllegalStateException("The task was closed, or has failed");
        }
        try {
            lane.claim(this);
            long deadline = System.nanoTime() + STEP_NANOS;
            TaskStage first = stage;
            do {
                advance(plan.phases().get(phaseIndex), deadline);
            } while (result == null && stage.equals(first) && isBefore(deadline));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
        return result != null;
    }

    @Override
    public T result() {
        T outcome = result;
        if (outcome == null) {
            throw new IllegalStateException("The task has not finished");
        }
        return outcome;
    }

    @Override
    public double progress() {
        return progress;
    }

    @Override
    public Map<String, Long> stageNanos() {
        return Collections.unmodifiableMap(stageNanos);
    }

    @Override
    public void close() {
        if (scratch.scope().isAlive()) {
            lane.release(this);
            paused.forEach(Item::close);
            scratch.close();
            if (result == null) {
                plan.abandon().run();
            }
        }
    }

    private void advance(Phase phase, long deadline) {
        // The first thread works even if it comes late, so that every step makes headway.
        long nanos = threads.runEach(phase.items(), thread -> {
            if (thread == 0 || isBefore(deadline)) {
                work(phase, deadline);
            }
        });
        stageNanos.merge(phase.stage().label(), nanos, Long::sum);
        int finished = Math.min(itemsBegun.get(), phase.items()) - paused.size();
        if (finished < phase.items()) {
            progress = (finishedCost + (double) phase.cost() * finished / phase.items()) / totalCost;
        } else if (++phaseIndex < plan.phases().size()) {
            itemsBegun.set(0);
            finishedCost += phase.cost();
            stage = plan.phases().get(phaseIndex).stage();
        } else {
            lane.release(this);
            progress = 1;
            result = plan.result().get();
        }
    }

    private void work(Phase phase, long deadline) {
        do {
            Item item = paused.poll();
            if (item == null) {
                int index = itemsBegun.getAndIncrement();
                if (index >= phase.items()) {
                    return;
                }
                item = phase.begin().apply(index);
            }
            run(item, deadline);
        } while (isBefore(deadline));
    }

    private void run(Item item, long deadline) {
        boolean finished = false;
        try {
            do {
                finished = item.advance();
            } while (!finished && isBefore(deadline));
        } finally {
            if (finished) {
                item.close();
            } else {
                paused.add(item);
            }
        }
    }

    private static boolean isBefore(long deadline) {
        return System.nanoTime() - deadline < 0;
    }
}
