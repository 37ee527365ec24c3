package cuzk4j.server.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import cuzk.trace.v1.TracingGrpc;
import cuzk4j.server.monitor.Monitor;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;

/** Lets {@code bench} follow the spans of a daemon, in its own process or in another. */
public final class TraceService implements BindableService {
    private final Monitor monitor;

    public TraceService(Monitor monitor) {
        this.monitor = monitor;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return new Routes(TracingGrpc.getServiceDescriptor())
                .add(TracingGrpc.getGetTraceMethod(), call -> completedFuture(monitor.trace(call)))
                .build();
    }
}
