package cuzk4j.protocol;

import com.google.common.base.Throwables;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;

/** Netty's native library, which every socket of a daemon or a client needs. Netty unpacks it into a temporary file. */
public final class NativeTransport {
    private static final String REMEDY =
            "point TMPDIR at a directory that has room, is writable and is not mounted noexec";

    private NativeTransport() {}

    public static EventLoopGroup loops(String name, int threads) {
        return new MultiThreadIoEventLoopGroup(
                threads, new DefaultThreadFactory(name, true), EpollIoHandler.newFactory());
    }

    /** The message without the name of the system call, which Netty puts first. */
    public static String reason(Throwable failure) {
        return String.valueOf(failure.getMessage()).replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
    }

    /** Loads it, or throws a {@link LinkageError} that says what to do. */
    public static void require() {
        Throwable failure = Epoll.unavailabilityCause();
        if (failure != null) {
            throw new LinkageError(
                    "the network library cannot be unpacked into %s and loaded (%s); %s"
                            .formatted(
                                    System.getProperty("java.io.tmpdir"),
                                    Throwables.getRootCause(failure).getMessage(),
                                    REMEDY),
                    failure);
        }
    }
}
