package cuzk4j.bridges.lotus;

/** A call to the miner that brought no result. The message holds no token. */
final class MinerException extends Exception {
    enum Reason {
        AWAY,
        /** The miner will not work with us: our token is wrong or lacks a right, or its API is another. */
        DENIED,
        /** The method ran, and gave an error. */
        FAILED
    }

    private final Reason reason;

    MinerException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    Reason reason() {
        return reason;
    }
}
