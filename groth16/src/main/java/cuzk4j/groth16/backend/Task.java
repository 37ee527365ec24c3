package cuzk4j.groth16.backend;

import java.util.Map;

/** Work on a back end that advances in short steps, so that more urgent work can run between them. */
public interface Task<T> extends AutoCloseable {
    /** Works for at most about 50 ms, and returns true when the task is finished. */
    boolean step();

    /**
     * The outcome, after the last step. Any thread may ask, also after {@link #close}. It may take some milliseconds of
     * the host's time, so ask off the card's thread.
     */
    T result();

    /** What the next step works on: load, setup, evaluate, ntt, msm-h, msm-bits or msm-fields. */
    String stage();

    /** From 0 to 1. */
    double progress();

    /** The device's own time in each stage, after the last step. */
    Map<String, Long> stageNanos();

    /** Abandons unfinished work and frees the lane. Always call it, on the back end's thread. */
    @Override
    void close();

    /** Steps to the end, and closes. */
    default T run() {
        try (Task<T> task = this) {
            boolean finished;
            do {
                finished = task.step();
            } while (!finished);
        }
        return result();
    }
}
