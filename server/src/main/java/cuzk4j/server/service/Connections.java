package cuzk4j.server.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import cuzk4j.engine.scheduler.Submission.Connection;
import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerTransportFilter;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers the connections, so that the engine can tell which calls come from one Curio process. */
public final class Connections extends ServerTransportFilter implements ServerInterceptor {
    /** The connection of the call that is being handled. */
    static final Context.Key<Connection> CURRENT = Context.key("connection");

    private static final Attributes.Key<Long> NUMBER = Attributes.Key.create("connection");

    /** From a balancer: a name that nobody can guess for Curio's connection to it, and the calls that are open there. */
    private static final Metadata.Key<String> BALANCED =
            Metadata.Key.of("cuzk4j-connection", Metadata.ASCII_STRING_MARSHALLER);

    private static final Pattern NAME_AND_CALLS = Pattern.compile("(\\S+) (\\d{1,9})");

    private final AtomicLong last = new AtomicLong();

    @Override
    public Attributes transportReady(Attributes attributes) {
        return attributes.toBuilder().set(NUMBER, last.incrementAndGet()).build();
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Matcher balanced = NAME_AND_CALLS.matcher(Objects.requireNonNullElse(headers.get(BALANCED), ""));
        Connection connection = balanced.matches()
                ? new Connection(
                        Hashing.sha256().hashString(balanced.group(1), UTF_8).asLong(),
                        Integer.parseInt(balanced.group(2)))
                : new Connection(Objects.requireNonNull(call.getAttributes().get(NUMBER)), 0);
        return Contexts.interceptCall(Context.current().withValue(CURRENT, connection), call, headers, next);
    }
}
