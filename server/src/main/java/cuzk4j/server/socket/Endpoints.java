package cuzk4j.server.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.NativeTransport;
import cuzk4j.server.socket.ListeningSocket.Origin;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a daemon listens at its start: on every socket of its socket unit, and on {@code daemon.listen}. Under systemd
 * the latter goes into the service's store of descriptors, so that it stays open through a restart as the others do.
 */
public final class Endpoints {
    private static final Logger LOG = LoggerFactory.getLogger(Endpoints.class);
    private static final String STORED = "daemon.listen-";

    private final Address listen;
    private final Systemd systemd;
    private final List<ListeningSocket> sockets = new ArrayList<>();
    private boolean listenIsMissing;

    private Endpoints(Address listen, Systemd systemd) {
        this.listen = listen;
        this.systemd = systemd;
    }

    /**
     * Throws if it gets no socket at all. Beside a socket unit, a {@code listen} that cannot be bound is left to the
     * {@link Acceptor}, which reports it and tries again.
     *
     * @param configured false if {@code listen} is only the default, whose place a socket unit takes
     */
    public static Endpoints open(Address listen, boolean configured, Systemd systemd) throws IOException {
        NativeTransport.require();
        Endpoints endpoints = new Endpoints(listen, systemd);
        List<Systemd.Passed> stored = new ArrayList<>();
        for (Systemd.Passed passed : systemd.passed()) {
            if (passed.name().startsWith(STORED)) {
                stored.add(passed);
            } else {
                endpoints.sockets.add(ListeningSocket.adopt(passed, Origin.UNIT));
            }
        }
        boolean wanted = endpoints.sockets.isEmpty()
                || (configured && endpoints.sockets.stream().noneMatch(socket -> socket.standsFor(listen)));
        for (Systemd.Passed passed : stored) {
            if (wanted && passed.name().equals(endpoints.storeName())) {
                endpoints.sockets.add(
                        ListeningSocket.adopt(passed, Origin.STORE).calledAs(listen));
                wanted = false;
            } else {
                new Socket(passed.descriptor()).close();
                systemd.forget(passed.name());
            }
        }
        if (wanted) {
            endpoints.addListen();
        }
        return endpoints;
    }

    /** Those of the socket unit come first. */
    public List<ListeningSocket> sockets() {
        return List.copyOf(sockets);
    }

    /** {@code daemon.listen}, or its default. */
    public Address listen() {
        return listen;
    }

    /** Whether callers queue up for the next process once this one stops accepting. */
    public boolean outliveProcess() {
        return sockets.stream().anyMatch(socket -> socket.origin() != Origin.PROCESS);
    }

    /** Gives up sockets that no server has adopted. */
    public void abandon() throws IOException {
        for (ListeningSocket socket : sockets) {
            socket.abandon();
        }
    }

    boolean listenIsMissing() {
        return listenIsMissing;
    }

    /** Binds {@code daemon.listen}, and stores the socket if there is a store. */
    ListeningSocket bindListen() throws IOException {
        ListeningSocket socket = ListeningSocket.bind(listen);
        if (systemd.hasStore()) {
            try {
                systemd.store(storeName(), socket.descriptor());
                return socket.stored();
            } catch (IOException e) {
                LOG.warn("{} will be closed during a restart: {}", listen, e.getMessage());
            }
        }
        return socket;
    }

    private void addListen() throws IOException {
        try {
            sockets.add(bindListen());
        } catch (IOException e) {
            if (sockets.isEmpty()) {
                throw e;
            }
            listenIsMissing = true;
        }
    }

    /** It tells a socket that was stored under an earlier configuration. A name may not hold a colon. */
    private String storeName() {
        return STORED + Hashing.sha256().hashString(listen.toString(), UTF_8);
    }
}
