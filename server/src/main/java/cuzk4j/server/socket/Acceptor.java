package cuzk4j.server.socket;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes connections for gRPC's server. If the socket's file is removed, it binds the path again and hands that
 * socket's connections to the same server.
 */
public final class Acceptor {
    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);

    private final ServerChannel first;
    private ListeningSocket socket;
    private @Nullable ServerChannel replacement;
    private boolean stopped;
    private volatile @Nullable String problem;

    /** The socket is ours from here on. */
    public Acceptor(ListeningSocket socket) {
        this.socket = socket;
        first = socket.toChannel();
    }

    /** For gRPC's server, which closes it. */
    public ServerChannel channel() {
        return first;
    }

    /** Why new callers cannot connect, as of the last {@link #check}. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Call now and then, once the server runs. */
    public synchronized void check() {
        String before = problem;
        problem = stopped || socket.isReachable() ? null : rebind();
        if (problem != null && !problem.equals(before)) {
            LOG.error("{}", problem);
        }
    }

    /** From here on, connections to systemd's socket queue up for the next process. */
    public synchronized void stop() {
        if (stopped) {
            return;
        }
        stopped = true;
        socket.removeFile();
        first.config().setAutoRead(false);
        closeReplacement();
    }

    /** Binds the path again. Returns null, or why that failed. */
    private @Nullable String rebind() {
        String lost = "the socket " + socket.address() + " was removed or replaced, so new callers cannot connect";
        if (socket.isFromSystemd()) {
            return lost + "; restart its socket unit (systemctl restart cuzk4j.socket)";
        }
        try {
            socket = ListeningSocket.bind(socket.address());
        } catch (IOException e) {
            return lost + "; " + e.getMessage();
        }
        closeReplacement();
        ServerChannel channel = socket.toChannel();
        channel.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object connection) {
                first.pipeline().fireChannelRead(connection);
            }
        });
        first.eventLoop().register(channel).awaitUninterruptibly();
        channel.read();
        replacement = channel;
        LOG.warn("the socket {} was removed, and is made again", socket.address());
        return null;
    }

    private void closeReplacement() {
        if (replacement != null) {
            replacement.close().awaitUninterruptibly();
            replacement = null;
        }
    }
}
