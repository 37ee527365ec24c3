package cuzk4j.server.service;

import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.engine.model.Health;
import cuzk4j.server.monitor.HealthChecks;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import java.util.function.Supplier;

/** gRPC's standard health service, as of the last {@link #refresh}. */
public final class HealthService implements BindableService {
    private final HealthStatusManager manager = new HealthStatusManager();
    private final Supplier<Health> health;

    /** Takes a first reading. */
    public HealthService(Supplier<Health> health) {
        this.health = health;
        refresh();
    }

    @Override
    public ServerServiceDefinition bindService() {
        return manager.getHealthService().bindService();
    }

    public synchronized void refresh() {
        HealthChecks.of(health.get()).forEach((name, answer) -> {
            ServingStatus status = answer.passes() ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
            manager.setStatus(name, status);
            if (name.equals(HealthChecks.WHOLE)) {
                manager.setStatus(ProvingEngineGrpc.SERVICE_NAME, status);
            }
        });
    }
}
