package cuzk4j.server.service;

import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.engine.model.Health;
import cuzk4j.protocol.Protocol;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import java.util.Optional;
import java.util.function.Supplier;

/** gRPC's standard health service, as of the last {@link #refresh}. */
public final class HealthService implements BindableService {
    private final HealthStatusManager manager = new HealthStatusManager();
    private final Supplier<Health> engine;
    private final Supplier<Optional<String>> socketProblem;

    /**
     * Takes a first reading.
     *
     * @param socketProblem why new callers cannot connect, if they cannot
     */
    public HealthService(Supplier<Health> engine, Supplier<Optional<String>> socketProblem) {
        this.engine = engine;
        this.socketProblem = socketProblem;
        refresh();
    }

    @Override
    public ServerServiceDefinition bindService() {
        return manager.getHealthService().bindService();
    }

    public synchronized void refresh() {
        Health now = engine.get();
        boolean serving = problem(now).isEmpty();
        set(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, serving);
        set(ProvingEngineGrpc.SERVICE_NAME, serving);
        set(Protocol.SEALING, serving && !now.pause().holdsSealing());
    }

    /** Why the daemon should be sent no work. */
    Optional<String> problem(Health now) {
        return switch (now.phase()) {
            case STARTING -> Optional.of("the daemon is starting");
            case DRAINING, STOPPED -> Optional.of("the daemon is stopping");
            case SERVING -> now.canServe() ? socketProblem.get() : Optional.of("no circuit can be served");
        };
    }

    private void set(String name, boolean serving) {
        manager.setStatus(name, serving ? ServingStatus.SERVING : ServingStatus.NOT_SERVING);
    }
}
