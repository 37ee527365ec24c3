package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.bridges.rpc.RpcFault;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The methods besides the two tasks: those of the miner's scheduler, and those of {@code lotus-worker}'s commands. */
final class WorkerMethods {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerMethods.class);
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final String NAMESPACE = "Filecoin.";

    /** 1.7.0 */
    private static final int WORKER_API_VERSION = 0x010700;

    private static final Set<String> WITH_PARAMETER = Set.of("SetEnabled", "TaskEnable", "TaskDisable");

    private final WorkerSession session;
    private final OpenWork work;
    private final Runnable shutdown;
    private final ObjectNode info;
    private final TaskOffer offer;

    private interface Method {
        JsonNode run() throws RpcFault, InterruptedException;
    }

    WorkerMethods(ObjectNode info, TaskOffer offer, WorkerSession session, OpenWork work, Runnable shutdown) {
        this.session = session;
        this.work = work;
        this.shutdown = shutdown;
        this.info = info;
        this.offer = offer;
    }

    JsonNode call(RpcHead head) throws RpcFault, InterruptedException {
        String name = head.method().startsWith(NAMESPACE) ? head.method().substring(NAMESPACE.length()) : "";
        Method method = switch (name) {
            case "Version" -> () -> JSON.numberNode(WORKER_API_VERSION);
            case "Session" -> () -> JSON.textNode(session.heartbeat().toString());
            case "ProcessSession" -> () -> JSON.textNode(session.id().toString());
            case "Info" -> () -> info;
            case "Paths" -> JSON::arrayNode;
            case "TaskTypes" -> this::taskTypes;
            case "TaskEnable" -> () -> offer(head.first(), true);
            case "TaskDisable" -> () -> offer(head.first(), false);
            case "Enabled" -> () -> JSON.booleanNode(session.isEnabled());
            case "SetEnabled" -> () -> setEnabled(head.first());
            case "WaitQuiet" -> this::waitQuiet;
            case "StorageDetachAll" -> JSON::nullNode;
            case "Shutdown" -> this::shutdown;
            default -> throw RpcFault.unknownMethod(head.method());
        };
        int count = WITH_PARAMETER.contains(name) ? 1 : 0;
        if (head.count() != count) {
            throw RpcFault.wrongParameters(
                    "wrong param count: %s takes %d, not %d".formatted(name, count, head.count()));
        }
        return method.run();
    }

    private JsonNode taskTypes() {
        ObjectNode types = JSON.objectNode();
        offer.types().forEach(task -> types.putObject(task.type));
        return types;
    }

    /** Another type is no error, because {@code tasks enable --all} names every type and stops at the first error. */
    private JsonNode offer(JsonNode type, boolean wanted) throws RpcFault {
        if (!type.isTextual()) {
            throw RpcFault.wrongParameters("a task type must be a string");
        }
        Optional<LotusTask> task = Arrays.stream(LotusTask.values())
                .filter(known -> known.type.equals(type.asText()))
                .findAny();
        if (task.isPresent() && offer.setEnabled(task.get(), wanted)) {
            LOG.info("{} is {}", task.get().method, wanted ? "enabled" : "disabled");
        } else if (wanted) {
            LOG.warn("{} stays disabled: this worker cannot do it, or --kinds leaves it out", type.asText());
        }
        return JSON.nullNode();
    }

    private JsonNode setEnabled(JsonNode enabled) throws RpcFault {
        if (!enabled.isBoolean()) {
            throw RpcFault.wrongParameters("SetEnabled takes true or false");
        }
        session.setEnabled(enabled.booleanValue());
        LOG.info("the worker is {}", enabled.booleanValue() ? "enabled" : "disabled");
        return JSON.nullNode();
    }

    private JsonNode waitQuiet() throws InterruptedException {
        work.awaitQuiet();
        return JSON.nullNode();
    }

    private JsonNode shutdown() {
        shutdown.run();
        return JSON.nullNode();
    }
}
