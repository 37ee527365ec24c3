package cuzk4j.server.rpc;

import cuzk.v1.ProvingEngineGrpc;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the proving service's calls, from their first byte to their last. Health watchers never end, and do not count. */
final class OpenCalls extends ServerStreamTracer.Factory {
    private final AtomicInteger count = new AtomicInteger();

    boolean isEmpty() {
        return count.get() == 0;
    }

    @Override
    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
        int weight = method.startsWith(ProvingEngineGrpc.SERVICE_NAME) ? 1 : 0;
        count.addAndGet(weight);
        return new ServerStreamTracer() {
            @Override
            public void streamClosed(Status status) {
                count.addAndGet(-weight);
            }
        };
    }
}
