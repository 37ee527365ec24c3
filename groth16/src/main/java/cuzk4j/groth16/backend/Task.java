package cuzk4j.groth16.backend;

import java.util.Map;

/** Work on a back end that advances in short steps, so that more urgent work can run between them. */
public interface Task<T> extends AutoCloseable {
    /**
     * Works for at most about 50 ms, and returns true when the task is finished. A step never blocks on a disk: it
     * returns within a few milliseconds if its bases have not arrived. A fault of the file is a {@link
     * cuzk4j.groth16.ParameterException}, in a proving task as in a load.
     */
    boolean step();

    /**
     * The outcome, after the last step. Any thread may ask, also after {@link #close}. It may take some milliseconds of
     * the host's time, so ask off the card's thread.
     */
    T result();

    /** Whether the last step found the disk behind, and did nothing. */
    default boolean waitsForDisk() {
        return false;
    }

    /** From 0 to 1. */
    double progress();

    /** The time in each {@link TaskStage}, by its label, after the last step. */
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
