package cuzk4j.server.socket;

import io.netty.channel.Channel;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.unix.PeerCredentials;
import java.io.IOException;
import java.net.InetSocketAddress;

/** How the log names the other end of a connection. */
public final class PeerNames {
    private PeerNames() {}

    /** Its IP address, or its user and process on a Unix socket. */
    public static String of(Channel channel) {
        if (channel.remoteAddress() instanceof InetSocketAddress peer) {
            return peer.getAddress().getHostAddress();
        }
        try {
            if (channel instanceof EpollDomainSocketChannel unix) {
                PeerCredentials peer = unix.peerCredentials();
                return "uid %d (pid %d) on the Unix socket".formatted(peer.uid(), peer.pid());
            }
        } catch (IOException closed) {
            // The name below is all that is known.
        }
        return "a peer that has left";
    }
}
