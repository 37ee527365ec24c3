package cuzk4j.server.socket;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.RateLimiter;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the connections of all peers together, and the memory that their calls hold outside the upload gate's quotas:
 * unfinished requests, watches, and answers that nobody reads. gRPC's own limits count only within one connection.
 *
 * <p>At a limit it closes an old connection and never refuses the new one, which may bring a WinningPoSt.
 */
public final class ConnectionLimits {
    public static final int MOST_CONNECTIONS = 512;
    public static final long MOST_BYTES = 64 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(ConnectionLimits.class);

    /** A connection that holds no more than this is never closed for memory. */
    private static final long FAIR_SHARE = MOST_BYTES / MOST_CONNECTIONS;

    /** A peer with more connections than this loses its own first, whatever they wait for. */
    private static final int PEERS_SHARE = MOST_CONNECTIONS / 8;

    private final Multiset<String> peers = HashMultiset.create();

    // Both have the oldest first.
    private final Set<Connection> connections = new LinkedHashSet<>();
    private final Set<Connection.Call> holding = new LinkedHashSet<>();

    private final RateLimiter warnings = RateLimiter.create(1);
    private long heldBytes;

    /** One peer's connection. The limits' lock guards it and its calls. */
    public final class Connection {
        private final Channel channel;
        private final String peer;
        private final Set<Call> calls = new HashSet<>();
        private long bytes;
        private int waitingCalls;
        private boolean hasAskedForProofs;

        private Connection(Channel channel) {
            this.channel = channel;
            peer = PeerNames.of(channel);
        }

        public Call newCall() {
            Call call = new Call();
            synchronized (ConnectionLimits.this) {
                if (connections.contains(this)) {
                    calls.add(call);
                }
            }
            return call;
        }

        /** Those that would lose a proof are closed last, and before them those that may soon bring one. */
        private int importance() {
            int byUse = waitingCalls > 0 ? 2 : hasAskedForProofs ? 1 : 0;
            return peers.count(peer) > PEERS_SHARE ? byUse : byUse + 3;
        }

        /** One HTTP/2 stream. */
        public final class Call {
            private long charge;
            private boolean waiting;

            /** Says what it holds now, and whether it waits for a proof. */
            public void update(long nowHeld, boolean waitsForProof) {
                synchronized (ConnectionLimits.this) {
                    if (calls.contains(this)) {
                        set(nowHeld, waitsForProof);
                        shedMemory();
                    }
                }
            }

            public void close() {
                synchronized (ConnectionLimits.this) {
                    calls.remove(this);
                    set(0, false);
                }
            }

            private Connection connection() {
                return Connection.this;
            }

            private void set(long nowHeld, boolean waitsForProof) {
                heldBytes += nowHeld - charge;
                bytes += nowHeld - charge;
                charge = nowHeld;
                waitingCalls += Boolean.compare(waitsForProof, waiting);
                waiting = waitsForProof;
                hasAskedForProofs |= waitsForProof;
                if (charge > 0) {
                    holding.add(this);
                } else {
                    holding.remove(this);
                }
            }
        }
    }

    /** Counts a new connection until it closes. */
    public Connection admit(Channel channel) {
        Connection connection = new Connection(channel);
        synchronized (this) {
            if (connections.size() >= MOST_CONNECTIONS) {
                drop(
                        connections.stream()
                                .min(Comparator.comparingInt(Connection::importance))
                                .orElseThrow(),
                        MOST_CONNECTIONS + " connections are open");
            }
            connections.add(connection);
            peers.add(connection.peer);
        }
        var _ = channel.closeFuture().addListener(_ -> forget(connection));
        return connection;
    }

    private void shedMemory() {
        while (heldBytes > MOST_BYTES) {
            drop(
                    holding.stream()
                            .map(Connection.Call::connection)
                            .filter(connection -> connection.bytes > FAIR_SHARE)
                            .findFirst()
                            .orElseThrow(),
                    "unfinished calls and unread answers hold " + (MOST_BYTES >> 20) + " MiB");
        }
    }

    /** It closes the socket itself, since gRPC's handler would wait for the calls to end. */
    private void drop(Connection connection, String reason) {
        forget(connection);
        Channel channel = connection.channel;
        if (warnings.tryAcquire()) {
            LOG.warn("closed the connection from {}: {}", connection.peer, reason);
        }
        channel.eventLoop().execute(() -> {
            ChannelHandlerContext first = channel.pipeline().firstContext();
            if (first != null) {
                var _ = first.close();
            }
        });
    }

    private synchronized void forget(Connection connection) {
        if (connections.remove(connection)) {
            peers.remove(connection.peer);
        }
        connection.calls.forEach(call -> call.set(0, false));
        connection.calls.clear();
    }
}
