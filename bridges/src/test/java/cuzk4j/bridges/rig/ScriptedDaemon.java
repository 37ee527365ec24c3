package cuzk4j.bridges.rig;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.model.Failure;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.Protocol;
import cuzk4j.server.wire.Causes;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A daemon whose every {@code Prove} call waits until the test answers it. */
public final class ScriptedDaemon implements AutoCloseable {
    /** Has bytes on both sides of 128. */
    public static final ByteString PROOF = ByteString.fromHex("00017f80feff".repeat(32));

    public record Job(SubmitProofRequest request, StreamObserver<ProveResponse> caller) {
        public void prove() {
            end(AwaitProofResponse.newBuilder()
                    .setStatus(AwaitProofResponse.Status.COMPLETED)
                    .setProof(PROOF));
        }

        public void fail(Failure.Cause cause, String message) {
            caller.onError(Causes.error(new Failure(cause, message)));
        }

        /** As cuzk and release 0.1.0 do. */
        public void failUnexplained() {
            end(AwaitProofResponse.newBuilder().setStatus(AwaitProofResponse.Status.FAILED));
        }

        private void end(AwaitProofResponse.Builder result) {
            caller.onNext(ProveResponse.newBuilder().setResult(result).build());
            caller.onCompleted();
        }
    }

    private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();
    private final HealthStatusManager health = new HealthStatusManager();
    private final Address address;
    private Server server;

    public ScriptedDaemon() throws IOException {
        setServing(true);
        server = listen(0);
        address = new Address.Tcp("127.0.0.1", server.getPort());
    }

    public String address() {
        return address.toString();
    }

    public DaemonLink link() {
        return new DaemonLink(address, daemon -> DaemonClient.connect(daemon.toString()));
    }

    public Job next() throws InterruptedException {
        return Eventually.next(jobs);
    }

    public boolean hasJob() {
        return !jobs.isEmpty();
    }

    public void setServing(boolean serving) {
        health.setStatus(Protocol.SEALING, serving ? ServingStatus.SERVING : ServingStatus.NOT_SERVING);
    }

    /** Comes back after {@link #close}. */
    public void reopen() throws IOException {
        server = listen(((Address.Tcp) address).port());
    }

    @Override
    public void close() throws InterruptedException {
        server.shutdownNow().awaitTermination();
    }

    private Server listen(int port) throws IOException {
        return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .maxInboundMessageSize(256 << 20)
                .addService(health.getHealthService())
                .addService(new ProvingEngineGrpc.ProvingEngineImplBase() {
                    @Override
                    public void prove(ProveRequest call, StreamObserver<ProveResponse> caller) {
                        jobs.add(new Job(call.getSubmit(), caller));
                    }
                })
                .build()
                .start();
    }
}
