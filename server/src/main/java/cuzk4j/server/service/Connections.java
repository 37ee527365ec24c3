package cuzk4j.server.service;

import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerTransportFilter;
import java.util.concurrent.atomic.AtomicLong;

/** Numbers the connections, so that the engine can tell which calls come from one Curio process. */
public final class Connections extends ServerTransportFilter implements ServerInterceptor {
    /** The connection of the call that is being handled. */
    static final Context.Key<Long> CURRENT = Context.key("connection");

    private static final Attributes.Key<Long> NUMBER = Attributes.Key.create("connection");

    private final AtomicLong last = new AtomicLong();

    @Override
    public Attributes transportReady(Attributes attributes) {
        return attributes.toBuilder().set(NUMBER, last.incrementAndGet()).build();
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Context context =
                Context.current().withValue(CURRENT, call.getAttributes().get(NUMBER));
        return Contexts.interceptCall(context, call, headers, next);
    }
}
