package cuzk4j.bridges.task;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.ProofOutcome;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.Protocol;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connection to the daemon. It is made at first use, so a host name that is not yet known is one more delay. */
public final class DaemonLink implements AutoCloseable {
    private static final Duration HEALTH_TIMEOUT = Duration.ofSeconds(10);

    private final Address address;
    private final Function<Address, DaemonClient> connector;
    private @Nullable DaemonClient client;

    public DaemonLink(Address address, Function<Address, DaemonClient> connector) {
        this.address = address;
        this.connector = connector;
    }

    ProofOutcome attempt(SubmitProofRequest request) throws InterruptedException {
        CompletableFuture<ProofOutcome> outcome;
        try {
            outcome = client().attempt(request);
        } catch (UncheckedIOException e) {
            return ProofOutcome.unreachable(unreachable(e));
        }
        try {
            return outcome.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        } finally {
            outcome.cancel(false);
        }
    }

    /** Asks the daemon, and returns why it should get no new tasks, if that is so. */
    public Optional<String> trouble() {
        try {
            ManagedChannel channel = client().channel();
            channel.resetConnectBackoff();
            ServingStatus status = HealthGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(HEALTH_TIMEOUT)
                    .check(HealthCheckRequest.newBuilder()
                            .setService(Protocol.SEALING)
                            .build())
                    .getStatus();
            return status == ServingStatus.SERVING
                    ? Optional.empty()
                    : Optional.of("the daemon at " + address + " is paused or not serving; cuzk4j status says why");
        } catch (StatusRuntimeException e) {
            // An older daemon is there, but cannot say.
            return e.getStatus().getCode() == Status.Code.UNIMPLEMENTED
                            || e.getStatus().getCode() == Status.Code.NOT_FOUND
                    ? Optional.empty()
                    : Optional.of("no answer from a daemon at " + address + " ("
                            + e.getStatus().getCode() + ")");
        } catch (UncheckedIOException e) {
            return Optional.of(unreachable(e));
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

    private String unreachable(UncheckedIOException failure) {
        return "no answer from a daemon at " + address + ": " + failure.getMessage();
    }
}
