package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.databind.node.TextNode;
import cuzk4j.bridges.lotus.MinerException.Reason;
import cuzk4j.bridges.task.Retries;
import cuzk4j.protocol.Address;
import cuzk4j.support.IoText;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the worker known to the miner, and again whenever the miner has restarted and so forgotten it. */
final class Registration {
    private static final Logger LOG = LoggerFactory.getLogger(Registration.class);

    /** 1.5.0, since Lotus 1.20 at least. */
    private static final int MINER_API_VERSION = 0x010500;

    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private final MinerClient miner;
    private final AdminTokens tokens;
    private final WorkerSession session;
    private final InetSocketAddress listening;
    private String registeredWith = "";

    Registration(MinerClient miner, AdminTokens tokens, WorkerSession session, InetSocketAddress listening) {
        this.miner = miner;
        this.tokens = tokens;
        this.session = session;
        this.listening = listening;
    }

    /**
     * Runs until it is interrupted.
     *
     * @throws LotusException if the first registration shows a wrong token or a wrong program; later, all is waited out
     */
    void keepUp() throws InterruptedException {
        Retries retries = new Retries(LOG);
        while (true) {
            try {
                check();
                if (retries.succeeded()) {
                    LOG.info("the miner answers again");
                }
                Thread.sleep(HEARTBEAT);
            } catch (MinerException e) {
                if (e.reason() == Reason.DENIED) {
                    tokens.forget();
                    if (registeredWith.isEmpty()) {
                        throw new LotusException(String.valueOf(e.getMessage()));
                    }
                }
                retries.pause(String.valueOf(e.getMessage()), HEARTBEAT);
            }
        }
    }

    private void check() throws MinerException, InterruptedException {
        // Noted before registering, so that a restart in between is seen next time.
        String minerSession = miner.call("Session").toString();
        if (minerSession.equals(registeredWith) || session.isClosed()) {
            return;
        }
        MinerAddress address = miner.address();
        int version = miner.call("Version").path("APIVersion").asInt();
        if (version != MINER_API_VERSION) {
            throw new MinerException(
                    Reason.DENIED,
                    "%s has API version %s, but we need lotus-miner's %s; is it the chain node's address?"
                            .formatted(address, dotted(version), dotted(MINER_API_VERSION)));
        }
        tokens.forget();
        if (!tokens.admits(address.token())) {
            throw new MinerException(Reason.DENIED, "our token lacks the right 'admin'; " + MinerAddress.REMEDY);
        }
        String url = "http://" + reachedFrom(address.url()) + WorkerServer.PATH;
        session.expectRegistration(true);
        try {
            miner.call("WorkerConnect", TextNode.valueOf(url));
        } finally {
            session.expectRegistration(false);
        }
        registeredWith = minerSession;
        LOG.info("registered with the miner at {} as {}", address, url);
    }

    /** For a wildcard, the address of the interface that leads to the miner. Finding it sends no packet. */
    private Address reachedFrom(URI minerUrl) throws MinerException {
        InetAddress host = listening.getAddress();
        if (host.isAnyLocalAddress()) {
            try (DatagramSocket route = new DatagramSocket()) {
                InetAddress target = InetAddress.getByName(minerUrl.getHost());
                // A miner that listens on a wildcard writes just that into its folder.
                route.connect(new InetSocketAddress(
                        target.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : target,
                        minerUrl.getPort() > 0 ? minerUrl.getPort() : 80));
                host = route.getLocalAddress();
            } catch (IOException e) {
                throw new MinerException(Reason.AWAY, "no route to the miner: " + IoText.reason(e));
            }
        }
        return new Address.Tcp(host.getHostAddress(), listening.getPort());
    }

    private static String dotted(int version) {
        return (version >> 16) + "." + (version >> 8 & 0xff) + "." + (version & 0xff);
    }
}
