package cuzk4j.bridges.task;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.DaemonException;
import cuzk4j.client.ProofOutcome;
import cuzk4j.protocol.Address;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connection to the daemon. It is made at first use, so a host name that is not yet known is one more delay. */
public final class DaemonLink implements AutoCloseable {
    private final Address address;
    private final Function<Address, DaemonClient> connector;
    private @Nullable DaemonClient client;

    public DaemonLink(Address address, Function<Address, DaemonClient> connector) {
        this.address = address;
        this.connector = connector;
    }

    /** An older daemon is not sent the request. */
    public ProofOutcome attempt(SubmitProofRequest request) throws InterruptedException {
        Optional<String> absence = capabilities().absence();
        if (absence.isPresent()) {
            return ProofOutcome.unreachable(absence.get());
        }
        CompletableFuture<ProofOutcome> outcome = client().attempt(request);
        try {
            return outcome.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        } finally {
            outcome.cancel(false);
        }
    }

    /** Asks the daemon. One that was away is dialled again at once. */
    public Capabilities capabilities() {
        try {
            client().channel().resetConnectBackoff();
            return new Capabilities(client().account().getCapabilitiesList(), Optional.empty());
        } catch (DaemonException e) {
            return Capabilities.absent(String.valueOf(e.getMessage()));
        } catch (UncheckedIOException e) {
            return Capabilities.absent("no answer from a daemon at " + address + ": " + e.getMessage());
        }
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
    }

    private synchronized DaemonClient client() {
        if (client == null) {
            client = connector.apply(address);
        }
        return client;
    }
}
