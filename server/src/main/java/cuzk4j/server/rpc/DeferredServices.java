package cuzk4j.server.rpc;

import io.grpc.BindableService;
import io.grpc.HandlerRegistry;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Holds every call until the services exist. Finding the cards can take long, and a Go client gives up a connection
 * whose handshake takes 20 s, but waits for a call for as long as it is told to.
 */
final class DeferredServices extends HandlerRegistry {
    private final CompletableFuture<List<ServerServiceDefinition>> services = new CompletableFuture<>();

    /** Only the first call counts. */
    void open(List<BindableService> all) {
        services.complete(all.stream().map(BindableService::bindService).toList());
    }

    @Override
    public List<ServerServiceDefinition> getServices() {
        return services.getNow(List.of());
    }

    /** gRPC calls this on a call's thread, so the connections go on meanwhile. */
    @Override
    public @Nullable ServerMethodDefinition<?, ?> lookupMethod(String method, @Nullable String authority) {
        return services.join().stream()
                .<ServerMethodDefinition<?, ?>>map(service -> service.getMethod(method))
                .filter(Objects::nonNull)
                .findAny()
                .orElse(null);
    }
}
