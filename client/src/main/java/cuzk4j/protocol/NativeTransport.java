package cuzk4j.protocol;

import com.google.common.base.Throwables;
import io.netty.channel.epoll.Epoll;

/** Netty's native library, which every socket of a daemon or a client needs. Netty unpacks it into a temporary file. */
public final class NativeTransport {
    private static final String REMEDY =
            "point TMPDIR at a directory that has room, is writable and is not mounted noexec";

    private NativeTransport() {}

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
