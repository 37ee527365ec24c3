package cuzk4j.server.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import cuzk.trace.v1.TracingGrpc;
import cuzk4j.server.monitor.Watch;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;

/** Lets {@code bench} follow the spans of a daemon, in its own process or in another. */
public final class TraceService implements BindableService {
    private final Watch watch;

    public TraceService(Watch watch) {
        this.watch = watch;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return new Routes(TracingGrpc.getServiceDescriptor())
                .add(TracingGrpc.getGetTraceMethod(), call -> completedFuture(watch.trace(call)))
                .build();
    }
}
