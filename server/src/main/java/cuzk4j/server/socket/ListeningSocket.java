package cuzk4j.server.socket;

import cuzk4j.protocol.Address;
import cuzk4j.protocol.NativeTransport;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A socket that is already listening, whether we bound it or systemd did. gRPC's server adopts it, and closes it when
 * it stops.
 *
 * @param address with the real port, if port 0 was asked for
 */
public record ListeningSocket(
        int descriptor,
        Address address,
        SocketAddress local,
        @Nullable SocketFile file,
        Origin origin) {
    private static final int BACKLOG = 1024;

    /** Who holds the socket open. */
    public enum Origin {
        /** This process alone. */
        PROCESS,
        /** Also the service's store of descriptors. */
        STORE,
        /** Also a socket unit, which made it. */
        UNIT
    }

    /** Binds and listens, or throws with a message that names the address and the cause. */
    static ListeningSocket bind(Address address) throws IOException {
        Socket socket = address instanceof Address.Unix ? Socket.newSocketDomain() : Socket.newSocketStream();
        try {
            return switch (address) {
                case Address.Unix unix -> bindUnix(socket, unix);
                case Address.Tcp tcp -> bindTcp(socket, tcp);
            };
        } catch (IOException e) {
            socket.close();
            throw new IOException("cannot listen on " + address + ": " + NativeTransport.reason(e), e);
        }
    }

    static ListeningSocket adopt(Systemd.Passed passed, Origin origin) {
        int descriptor = passed.descriptor();
        Socket socket = new Socket(descriptor);
        if (passed.unix()) {
            DomainSocketAddress local = socket.localDomainSocketAddress();
            Path path = Path.of(local.path());
            return new ListeningSocket(descriptor, new Address.Unix(path), local, SocketFile.inherited(path), origin);
        }
        InetSocketAddress local = socket.localAddress();
        Address address = new Address.Tcp(local.getHostString(), local.getPort());
        return new ListeningSocket(descriptor, address, local, null, origin);
    }

    /** The same socket, under the host name by which it was bound. */
    ListeningSocket calledAs(Address configured) {
        return configured instanceof Address.Tcp named && address instanceof Address.Tcp bound
                ? new ListeningSocket(descriptor, new Address.Tcp(named.host(), bound.port()), local, file, origin)
                : this;
    }

    ListeningSocket stored() {
        return new ListeningSocket(descriptor, address, local, file, Origin.STORE);
    }

    private static ListeningSocket bindTcp(Socket socket, Address.Tcp address) throws IOException {
        socket.setReuseAddress(true);
        socket.bind(address.resolve());
        socket.listen(BACKLOG);
        InetSocketAddress local = socket.localAddress();
        return new ListeningSocket(
                socket.intValue(), new Address.Tcp(address.host(), local.getPort()), local, null, Origin.PROCESS);
    }

    private static ListeningSocket bindUnix(Socket socket, Address.Unix address) throws IOException {
        DomainSocketAddress local = new DomainSocketAddress(address.path().toString());
        SocketFile.clearPath(address.path());
        socket.bind(local);
        // Nobody can connect before listen(), so there is no moment with wider permissions.
        SocketFile file = SocketFile.restrict(address.path());
        socket.listen(BACKLOG);
        return new ListeningSocket(socket.intValue(), address, local, file, Origin.PROCESS);
    }

    /** Whether other hosts can connect. */
    boolean isExposed() {
        return local instanceof InetSocketAddress inet && !inet.getAddress().isLoopbackAddress();
    }

    /** Whether it has that address's port, or its file. */
    boolean standsFor(Address other) {
        if (other instanceof Address.Unix wanted && address instanceof Address.Unix own) {
            try {
                return Files.isSameFile(wanted.path(), own.path());
            } catch (IOException absent) {
                return false;
            }
        }
        return other instanceof Address.Tcp wanted && address instanceof Address.Tcp own && wanted.port() == own.port();
    }

    /** False if the socket's file was removed or replaced. */
    boolean isReachable() {
        return file == null || file.isInPlace();
    }

    /** Call once: the channel owns the descriptor. */
    ServerChannel toChannel() {
        ServerChannel channel = address instanceof Address.Unix
                ? new EpollServerDomainSocketChannel(descriptor)
                : new EpollServerSocketChannel(descriptor);
        channel.pipeline().addLast(new AlreadyBound());
        return channel;
    }

    /** Gives up a socket that no server has adopted. */
    void abandon() throws IOException {
        removeFile();
        new Socket(descriptor).close();
    }

    /** Removes the socket's file, unless systemd holds the socket. */
    void removeFile() {
        if (file != null && origin == Origin.PROCESS) {
            file.remove();
        }
    }

    /** gRPC's server insists on binding its channel. */
    private static final class AlreadyBound extends ChannelOutboundHandlerAdapter {
        @Override
        public void bind(ChannelHandlerContext context, SocketAddress address, ChannelPromise promise) {
            // Netty takes an adopted Unix socket for inactive, and would never start to accept by itself.
            context.read();
            promise.trySuccess();
        }
    }
}
