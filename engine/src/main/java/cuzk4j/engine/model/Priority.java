package cuzk4j.engine.model;

import cuzk4j.filecoin.model.ProofKind;

/** How urgent a job is, from least to most. Equal priorities are served in order of arrival. */
public enum Priority {
    LOW,
    NORMAL,
    HIGH,
    CRITICAL;

    /** The priority of a request that names none. */
    public static Priority defaultFor(ProofKind kind) {
        return KindPolicy.of(kind).priority();
    }
}
