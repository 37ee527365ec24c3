package cuzk4j.server.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import cuzk4j.engine.scheduler.Submission.Connection;
import io.grpc.Context;
import io.grpc.Metadata;
import io.netty.channel.Channel;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Who made a call.
 *
 * @param name its address, or its user on a Unix socket
 * @param operator whether it may steer the daemon, and see other callers' jobs
 * @param connection tells the engine which calls come from one Curio process
 */
public record Caller(String name, boolean operator, Connection connection) {
    /** Of the call that the current thread serves. */
    public static final Context.Key<Caller> CURRENT = Context.key("caller");

    /** How a caller becomes an operator. */
    public static final String REMEDY = "Run the command on the daemon's host, or list this address in daemon.allow.";

    /** From a balancer: a name that nobody can guess for Curio's connection to it, and the calls that are open there. */
    private static final Metadata.Key<String> BALANCED =
            Metadata.Key.of("cuzk4j-connection", Metadata.ASCII_STRING_MARSHALLER);

    private static final Pattern NAME_AND_CALLS = Pattern.compile("(\\S+) (\\d{1,9})");

    public static Connection connectionOf(Channel channel, Metadata headers) {
        Matcher balanced = NAME_AND_CALLS.matcher(Objects.requireNonNullElse(headers.get(BALANCED), ""));
        // No header's name has a space, so none can pass for a direct connection.
        return balanced.matches()
                ? connection(balanced.group(1), Integer.parseInt(balanced.group(2)))
                : connection("direct " + channel.id().asLongText(), 0);
    }

    private static Connection connection(String name, int openCalls) {
        return new Connection(Hashing.sha256().hashString(name, UTF_8).asLong(), openCalls);
    }
}
