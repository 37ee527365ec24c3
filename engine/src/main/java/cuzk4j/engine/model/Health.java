package cuzk4j.engine.model;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.util.Comparator;
import java.util.List;

/**
 * What the daemon can prove now.
 *
 * @param reason why it should be sent no work; empty if {@link State#proves}
 * @param capabilities one for each kind and sector size
 */
public record Health(State state, String reason, List<Capability> capabilities) {
    /** The best first. */
    public enum State {
        SERVING,
        /** Sealing waits, and PoSt goes on. */
        PAUSED,
        STARTING,
        /** It is stopping, or an operator has drained it. */
        DRAINING,
        STOPPED,
        /** It has started, but cannot prove. */
        UNAVAILABLE;

        /** Whether a PoSt should be sent to a daemon in this state. */
        public boolean proves() {
            return this == SERVING || this == PAUSED;
        }
    }

    /**
     * Whether one circuit can be proved now.
     *
     * @param configured whether the daemon is set up for its kind and its size, and so is expected to prove it
     * @param reason why it is not ready; empty if it is
     */
    public record Capability(CircuitId circuit, boolean configured, State state, String reason) {
        public boolean ready() {
            return state == State.SERVING;
        }
    }

    /** Serving if any sector can be sealed. */
    public State sealing() {
        return capabilities.stream()
                .filter(each -> !KindPolicy.of(each.circuit.kind()).deadline())
                .map(Capability::state)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Serving only if every configured size of the kind is, since a balancer cannot tell a request's size. */
    public State of(ProofKind kind) {
        return capabilities.stream()
                .filter(each -> each.configured && each.circuit.kind() == kind)
                .map(Capability::state)
                .max(Comparator.naturalOrder())
                .orElse(State.UNAVAILABLE);
    }
}
