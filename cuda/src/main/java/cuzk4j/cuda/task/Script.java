package cuzk4j.cuda.task;

import java.util.ArrayList;
import java.util.List;

/**
 * The steps of a task. What the card does never depends on what it computed, so they are all known at the start, and
 * the next can be queued while the last still runs.
 */
public final class Script {
    /** {@code work} queues at most about 50 ms for the card. */
    public record Step(String stage, Runnable work) {}

    private final List<Step> steps = new ArrayList<>();

    public void add(String stage, Runnable work) {
        steps.add(new Step(stage, work));
    }

    public List<Step> steps() {
        return steps;
    }
}
