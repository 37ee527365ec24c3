package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import cuzk4j.bridges.lotus.MinerException.Reason;
import cuzk4j.bridges.rpc.RpcUrl;
import cuzk4j.bridges.task.Retries;
import cuzk4j.support.IoText;
import cuzk4j.support.TimeSource;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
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
    private final TaskOffer offer;
    private final InetSocketAddress listening;
    private final Optional<RpcUrl> announced;
    private final TimeSource time;
    private String registeredWith = "";

    Registration(
            MinerClient miner,
            AdminTokens tokens,
            WorkerSession session,
            TaskOffer offer,
            InetSocketAddress listening,
            Optional<RpcUrl> announced,
            TimeSource time) {
        this.time = time;
        this.offer = offer;
        this.announced = announced;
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
        Retries retries = new Retries(LOG, time);
        while (true) {
            try {
                check();
                if (retries.succeeded()) {
                    LOG.info("the miner answers again");
                }
                time.sleep(HEARTBEAT);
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
        offer.setSectorSize(sectorSize());
        String url = (announced.isPresent() ? announced.get() : reachedFrom(address.url())).toString();
        session.expectRegistration(true);
        try {
            miner.call("WorkerConnect", TextNode.valueOf(url));
        } catch (MinerException e) {
            throw e.reason() == Reason.FAILED
                    ? new MinerException(
                            Reason.FAILED,
                            e.getMessage() + "; if it cannot reach " + url + ", give --announce an address that it can")
                    : e;
        } finally {
            session.expectRegistration(false);
        }
        registeredWith = minerSession;
        LOG.info("registered with the miner at {} as {}", address, url);
    }

    /** The miner asks its chain node, which may be away. That must not keep a worker out. */
    private OptionalLong sectorSize() throws MinerException, InterruptedException {
        try {
            JsonNode size = miner.call("ActorSectorSize", miner.call("ActorAddress"));
            return size.isIntegralNumber() ? OptionalLong.of(size.longValue()) : OptionalLong.empty();
        } catch (MinerException e) {
            if (e.reason() != Reason.FAILED) {
                throw e;
            }
            LOG.warn("tasks are offered if the daemon can prove any sector size: {}", e.getMessage());
            return OptionalLong.empty();
        }
    }

    /** For a wildcard, the address of the interface that leads to the miner. Finding it sends no packet. */
    private RpcUrl reachedFrom(RpcUrl minerUrl) throws MinerException {
        InetAddress host = listening.getAddress();
        if (host.isAnyLocalAddress()) {
            try (DatagramSocket route = new DatagramSocket()) {
                InetAddress target = InetAddress.getByName(minerUrl.host());
                // A miner that listens on a wildcard writes just that into its folder.
                route.connect(new InetSocketAddress(
                        target.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : target,
                        minerUrl.port() > 0 ? minerUrl.port() : 80));
                host = route.getLocalAddress();
            } catch (IOException e) {
                throw new MinerException(Reason.AWAY, "no route to the miner: " + IoText.reason(e));
            }
        }
        // The zone of a link-local address names an interface of this host, which means nothing to the miner.
        return new RpcUrl(false, host.getHostAddress().replaceFirst("%.*", ""), listening.getPort(), RpcUrl.PATH);
    }

    private static String dotted(int version) {
        return (version >> 16) + "." + (version >> 8 & 0xff) + "." + (version & 0xff);
    }
}
