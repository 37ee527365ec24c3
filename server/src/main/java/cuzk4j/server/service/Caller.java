package cuzk4j.server.service;

import io.grpc.Context;

/**
 * Who made a call.
 *
 * @param name its address, or its user on a Unix socket
 * @param operator whether it may steer the daemon, and see other callers' jobs
 */
public record Caller(String name, boolean operator) {
    /** Of the call that the current thread serves. */
    public static final Context.Key<Caller> CURRENT = Context.key("caller");

    /** How a caller becomes an operator. */
    public static final String REMEDY = "Run the command on the daemon's host, or list this address in daemon.allow.";
}
