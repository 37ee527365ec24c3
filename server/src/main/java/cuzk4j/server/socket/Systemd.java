package cuzk4j.server.socket;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import cuzk4j.math.ffi.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * systemd's socket activation and its store of file descriptors (see sd_listen_fds(3) and sd_notify(3)), with the libc
 * calls that Java has no API for.
 */
public final class Systemd {
    /** For a daemon inside a process that has another job. */
    public static final Systemd ABSENT = new Systemd(Map.of());

    private static final int FIRST_DESCRIPTOR = 3;
    private static final int SOL_SOCKET = 1;
    private static final int SO_ACCEPTCONN = 30;
    private static final int SO_DOMAIN = 39;
    private static final int SCM_RIGHTS = 1;
    private static final int AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int F_SETFL = 4;
    private static final int O_NONBLOCK = 0x800;

    /** The length of a {@code cmsghdr} with one descriptor. */
    private static final long RIGHTS_BYTES = 20;

    /** A listening socket from a socket unit, or from the store. */
    record Passed(int descriptor, String name, boolean unix) {}

    private final Map<String, String> environment;

    public Systemd(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Also makes the sockets non-blocking. The variables are inherited, so they count only in the process that they name. */
    List<Passed> passed() throws IOException {
        List<Passed> passed = new ArrayList<>();
        if (Long.toString(ProcessHandle.current().pid()).equals(environment.get("LISTEN_PID"))) {
            List<String> names = Splitter.on(':').splitToList(environment.getOrDefault("LISTEN_FDNAMES", ""));
            for (int i = 0; i < Integer.parseInt(environment.getOrDefault("LISTEN_FDS", "0")); i++) {
                passed.add(adopt(FIRST_DESCRIPTOR + i, i < names.size() ? names.get(i) : ""));
            }
        }
        return passed;
    }

    /** Whether the unit lets this process use the store. */
    boolean hasStore() {
        return environment.containsKey("NOTIFY_SOCKET");
    }

    /** Has systemd hold a socket open through restarts and crashes, in place of any other of that name. */
    void store(String name, int descriptor) throws IOException {
        forget(name);
        send("FDSTORE=1\nFDNAME=" + name, OptionalInt.of(descriptor));
    }

    void forget(String name) throws IOException {
        send("FDSTOREREMOVE=1\nFDNAME=" + name, OptionalInt.empty());
    }

    private static Passed adopt(int descriptor, String name) throws IOException {
        try {
            if (option(descriptor, SO_ACCEPTCONN) == 0) {
                throw new IOException("a socket from systemd is not listening; use ListenStream with Accept=no");
            }
            Libc.callInt("fcntl", descriptor, F_SETFL, O_NONBLOCK);
            return new Passed(descriptor, name, option(descriptor, SO_DOMAIN) == AF_UNIX);
        } catch (Libc.Errno e) {
            throw new IOException(
                    "systemd's descriptor " + descriptor + " is not a usable socket: " + e.getMessage(), e);
        }
    }

    private static int option(int descriptor, int name) throws Libc.Errno {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_INT);
            MemorySegment length = arena.allocateFrom(JAVA_INT, Integer.BYTES);
            Libc.callInt("getsockopt", descriptor, SOL_SOCKET, name, value.address(), length.address());
            return value.get(JAVA_INT, 0);
        }
    }

    /** A leading {@code @} in the socket's name means the abstract namespace. */
    private void send(String message, OptionalInt descriptor) throws IOException {
        String name = environment.getOrDefault("NOTIFY_SOCKET", "");
        byte[] path = name.replaceFirst("^@", "\0").getBytes(UTF_8);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(Short.BYTES + path.length, Short.BYTES);
            address.set(JAVA_SHORT, 0, (short) AF_UNIX);
            MemorySegment.copy(path, 0, address, JAVA_BYTE, Short.BYTES, path.length);
            MemorySegment text = arena.allocateFrom(JAVA_BYTE, message.getBytes(UTF_8));
            MemorySegment iovec = arena.allocateFrom(JAVA_LONG, text.address(), text.byteSize());
            MemorySegment rights = arena.allocateFrom(
                    JAVA_LONG, RIGHTS_BYTES, (long) SCM_RIGHTS << Integer.SIZE | SOL_SOCKET, descriptor.orElse(0));
            long rightsBytes = descriptor.isPresent() ? rights.byteSize() : 0;
            MemorySegment msghdr = arena.allocateFrom(
                    JAVA_LONG,
                    address.address(),
                    address.byteSize(),
                    iovec.address(),
                    1,
                    rights.address(),
                    rightsBytes,
                    0);
            int socket = Libc.callInt("socket", AF_UNIX, SOCK_DGRAM, 0);
            try {
                Libc.callInt("sendmsg", socket, msghdr.address(), 0);
            } finally {
                Libc.callInt("close", socket);
            }
        } catch (Libc.Errno e) {
            throw new IOException("cannot reach systemd at " + name + ": " + e.getMessage(), e);
        }
    }
}
