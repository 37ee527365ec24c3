package cuzk4j.server.monitor;

import cuzk4j.engine.model.Health;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.protocol.Protocol;
import java.util.HashMap;
import java.util.Map;

/** The health checks by name, for gRPC and for HTTP: the whole daemon, sealing, each kind and each circuit. */
public final class HealthChecks {
    /** gRPC's name for the whole daemon. */
    public static final String WHOLE = "";

    /** One check's answer. */
    public record Answer(boolean passes, Health.State state) {
        private Answer(Health.State state) {
            this(state == Health.State.SERVING, state);
        }
    }

    private HealthChecks() {}

    public static Map<String, Answer> of(Health health) {
        Map<String, Answer> answers = new HashMap<>();
        answers.put(WHOLE, new Answer(health.state().proves(), health.state()));
        answers.put(Protocol.SEALING, new Answer(health.sealing()));
        for (ProofKind kind : ProofKind.values()) {
            answers.put(kind.id(), new Answer(health.of(kind)));
        }
        health.capabilities().forEach(each -> answers.put(each.circuit().toString(), new Answer(each.state())));
        return answers;
    }
}
