package cuzk4j.server.socket;

import cuzk4j.protocol.Address;
import cuzk4j.server.socket.ListeningSocket.Origin;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes connections on all sockets, for gRPC's server. That knows only the first socket's channel, so the others hand
 * their connections to it. If {@code daemon.listen} could not be bound, or its file is removed, this binds it again.
 */
public final class Acceptor {
    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);

    private final Endpoints endpoints;
    private final ServerChannel first;
    private final List<ListeningSocket> sockets;
    private final Map<ListeningSocket, ServerChannel> further = new LinkedHashMap<>();
    private boolean listenIsMissing;
    private boolean stopped;
    private volatile @Nullable String problem;

    /** The sockets are ours from here on. */
    public Acceptor(Endpoints endpoints) {
        this.endpoints = endpoints;
        sockets = new CopyOnWriteArrayList<>(endpoints.sockets());
        listenIsMissing = endpoints.listenIsMissing();
        first = sockets.getFirst().toChannel();
    }

    /** For gRPC's server, which closes it. */
    public ServerChannel channel() {
        return first;
    }

    public SocketAddress channelAddress() {
        return endpoints.sockets().getFirst().local();
    }

    /** Call once, when the server runs. */
    public synchronized void start() {
        sockets.stream().skip(1).forEach(this::acceptOn);
        check();
    }

    /** Those of a socket unit come first. */
    public List<Address> addresses() {
        return sockets.stream().map(ListeningSocket::address).toList();
    }

    /** Those that other hosts can connect to. */
    public List<Address> exposedAddresses() {
        return sockets.stream()
                .filter(ListeningSocket::isExposed)
                .map(ListeningSocket::address)
                .toList();
    }

    /** Why some new callers cannot connect, as of the last {@link #check}. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Call now and then. */
    public synchronized void check() {
        String before = problem;
        problem = stopped ? null : repair();
        if (problem != null && !problem.equals(before)) {
            LOG.error("{}", problem);
        }
    }

    /** From here on, connections to the sockets that systemd holds queue up for the next process. */
    public synchronized void stop() {
        if (stopped) {
            return;
        }
        stopped = true;
        sockets.forEach(ListeningSocket::removeFile);
        first.config().setAutoRead(false);
        further.values().forEach(channel -> channel.close().awaitUninterruptibly());
    }

    /** Returns null, or what could not be repaired. */
    private @Nullable String repair() {
        String unrepaired = listenIsMissing ? bindListen("new callers cannot connect to daemon.listen") : null;
        for (ListeningSocket socket : sockets) {
            if (!socket.isReachable()) {
                String lost =
                        "the socket " + socket.address() + " was removed or replaced, so new callers cannot connect";
                String left = socket.origin() == Origin.UNIT
                        ? lost + "; restart its socket unit (systemctl restart cuzk4j.socket)"
                        : bindListen(lost);
                unrepaired = left == null ? unrepaired : left;
            }
        }
        return unrepaired;
    }

    /** Returns null, or the complaint with the reason. */
    private @Nullable String bindListen(String complaint) {
        ListeningSocket bound;
        try {
            bound = endpoints.bindListen();
        } catch (IOException e) {
            return complaint + "; " + e.getMessage();
        }
        List<ListeningSocket> replaced =
                sockets.stream().filter(old -> old.origin() != Origin.UNIT).toList();
        sockets.add(bound);
        sockets.removeAll(replaced);
        for (ListeningSocket old : replaced) {
            Optional.ofNullable(further.remove(old))
                    .ifPresent(channel -> channel.close().awaitUninterruptibly());
            LOG.warn("the socket {} was removed, and is made again", old.address());
        }
        if (listenIsMissing) {
            listenIsMissing = false;
            LOG.info("listening on {}", bound.address());
        }
        acceptOn(bound);
        return null;
    }

    private void acceptOn(ListeningSocket socket) {
        ServerChannel channel = socket.toChannel();
        channel.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object connection) {
                first.pipeline().fireChannelRead(connection);
            }

            // As Netty does for the first: without descriptors, accepting again at once would only spin.
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                channel.config().setAutoRead(false);
                var _ = context.executor().schedule(() -> channel.config().setAutoRead(true), 1, TimeUnit.SECONDS);
            }
        });
        first.eventLoop().register(channel).awaitUninterruptibly();
        channel.read();
        further.put(socket, channel);
    }
}
