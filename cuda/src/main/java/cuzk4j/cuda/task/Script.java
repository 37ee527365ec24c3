package cuzk4j.cuda.task;

import cuzk4j.groth16.backend.TaskStage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The steps of a task. They are written ahead, so that the next can be queued while the last still runs.
 */
public final class Script {
    /**
     * Something off the card that a step needs first.
     *
     * @param idleStage what the card's wait for it counts as
     * @param opens whether the step may run, after waiting at most so long
     */
    public record Gate(TaskStage idleStage, Predicate<Duration> opens) {
        static final Gate OPEN = new Gate(TaskStage.DISK_WAIT, _ -> true);
    }

    /**
     * {@code work} queues at most about 50 ms for the card.
     *
     * @param brief whether it queues too little to keep the card busy until the next step
     */
    public record Step(TaskStage stage, Gate gate, boolean brief, Runnable work) {}

    private final List<Step> steps = new ArrayList<>();
    private final List<Runnable> endings = new ArrayList<>();

    private int begun;
    /** The progress at which the rest was last replaced, and the steps begun by then. */
    private double progressBefore;

    private int begunBefore;

    public void add(TaskStage stage, Runnable work) {
        steps.add(new Step(stage, Gate.OPEN, false, work));
    }

    public void addBrief(TaskStage stage, Runnable work) {
        addBrief(stage, Gate.OPEN, work);
    }

    public void addBrief(TaskStage stage, Gate gate, Runnable work) {
        steps.add(new Step(stage, gate, true, work));
    }

    /** Runs when the task ends, finished or not. */
    public void atEnd(Runnable ending) {
        endings.add(ending);
    }

    public List<Step> steps() {
        return steps;
    }

    /** From within a step: drops the steps after it, in favour of those that {@code author} adds. */
    public void replaceRest(Runnable author) {
        progressBefore = progress();
        begunBefore = begun;
        steps.subList(begun, steps.size()).clear();
        author.run();
    }

    public boolean hasNext() {
        return begun < steps.size();
    }

    Step next() {
        return steps.get(begun);
    }

    public void runNext() {
        steps.get(begun++).work().run();
    }

    public double progress() {
        return Math.min(
                1,
                progressBefore
                        + (1 - progressBefore) * (begun - begunBefore) / Math.max(1, steps.size() - begunBefore));
    }

    void end() {
        endings.forEach(Runnable::run);
        endings.clear();
    }
}
