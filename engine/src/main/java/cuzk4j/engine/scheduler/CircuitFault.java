package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;

/**
 * What is wrong with a circuit. See {@link CircuitState#fault(Availability)}.
 *
 * @param since when a job or a preload met it; 0 for what the watch over the files found
 */
record CircuitFault(Kind kind, Failure failure, long since) {
    enum Kind {
        /** Its file is missing, cut short, unreadable or not trusted. */
        FILE_UNUSABLE,
        /** The same, but all its bases are in memory. It is lost at the next eviction or restart. */
        FILE_UNUSABLE_BUT_LOADED,
        /** Its file does not have the published digest. */
        WRONG_DIGEST,
        /** It ends with the next load or job that succeeds. */
        PRELOAD_FAILED,
        /** Its last job failed, and not for its input. It ends with the next job that succeeds. */
        JOB_FAILED,
        /** The same, and a card that cannot be replaced is to blame, so its sealing jobs are held for a minute. */
        STOPPED,
        /** Its files have changed, and the new ones failed to prove a sample. The key from the old ones goes on. */
        SUCCESSOR_FAILED
    }

    /** Whether jobs can be expected to succeed all the same. */
    boolean serving() {
        return kind == Kind.FILE_UNUSABLE_BUT_LOADED || kind == Kind.SUCCESSOR_FAILED;
    }
}
