package cuzk4j.server.socket;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import cuzk4j.math.ffi.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** systemd's socket activation (see sd_listen_fds(3)), with the two libc calls that Java has no API for. */
final class SystemdSocket {
    static final int DESCRIPTOR = 3;

    private static final int SOL_SOCKET = 1;
    private static final int SO_ACCEPTCONN = 30;
    private static final int SO_DOMAIN = 39;
    private static final int AF_UNIX = 1;
    private static final int F_SETFL = 4;
    private static final int O_NONBLOCK = 0x800;

    private SystemdSocket() {}

    /** The variables are inherited, so they count only in the process that they name. */
    static boolean isPassed() {
        return Long.toString(ProcessHandle.current().pid()).equals(System.getenv("LISTEN_PID"));
    }

    /** Checks the socket and makes it non-blocking, which systemd does only for a unit that asks. */
    static void prepare() throws IOException {
        String count = System.getenv("LISTEN_FDS");
        if (!"1".equals(count)) {
            throw new IOException("systemd passed " + count + " sockets; give the socket unit one ListenStream");
        }
        if (option(SO_ACCEPTCONN) == 0) {
            throw new IOException("the socket from systemd is not listening; use ListenStream with Accept=no");
        }
        call("fcntl", DESCRIPTOR, F_SETFL, O_NONBLOCK);
    }

    static boolean isUnix() throws IOException {
        return option(SO_DOMAIN) == AF_UNIX;
    }

    private static int option(int name) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_INT);
            MemorySegment length = arena.allocateFrom(JAVA_INT, Integer.BYTES);
            call("getsockopt", DESCRIPTOR, SOL_SOCKET, name, value.address(), length.address());
            return value.get(JAVA_INT, 0);
        }
    }

    private static void call(String function, long... arguments) throws IOException {
        try {
            Libc.callInt(function, arguments);
        } catch (Libc.Errno e) {
            throw new IOException(
                    "systemd's descriptor " + DESCRIPTOR + " is not a usable socket: " + e.getMessage(), e);
        }
    }
}
