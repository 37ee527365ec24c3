package cuzk4j.bridges.rig;

import com.google.protobuf.ByteString;
import cuzk.control.v1.ControlGrpc;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.GetDaemonStatusRequest;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProofKind;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.model.Failure;
import cuzk4j.protocol.Address;
import cuzk4j.server.wire.Causes;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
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

        private void end(AwaitProofResponse.Builder result) {
            caller.onNext(ProveResponse.newBuilder().setResult(result).build());
            caller.onCompleted();
        }
    }

    private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();
    private final Address address;
    private volatile Set<String> ready = Set.of("porep-2k", "snap-2k");
    private volatile boolean older;
    private Server server;

    public ScriptedDaemon() throws IOException {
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

    /** The daemon can prove these circuits, such as {@code porep-2k}, and no others. */
    public void serve(String... circuits) {
        ready = Set.of(circuits);
    }

    /** Its status lacks what a bridge needs, as that of commit 1086f40 does. */
    public void setOlder(boolean older) {
        this.older = older;
    }

    /** Comes back after {@link #close}. */
    public void reopen() throws IOException {
        server = listen(((Address.Tcp) address).port());
    }

    @Override
    public void close() throws InterruptedException {
        server.shutdownNow().awaitTermination();
    }

    private DaemonStatus status() {
        DaemonStatus.Builder status = DaemonStatus.newBuilder().setHealth(DaemonStatus.Health.HEALTH_SERVING);
        Map.of("porep", ProofKind.POREP_SEAL_COMMIT, "snap", ProofKind.SNAP_DEALS_UPDATE)
                .forEach((name, kind) -> Map.of("-2k", 2L << 10, "-32g", 32L << 30)
                        .forEach((size, bytes) -> status.addCapabilitiesBuilder()
                                .setCircuit(name + size)
                                .setKind(kind)
                                .setSectorSize(bytes)
                                .setReady(ready.contains(name + size))
                                .setReason(ready.contains(name + size) ? "" : "its file is missing")));
        return status.build();
    }

    private Server listen(int port) throws IOException {
        return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .maxInboundMessageSize(256 << 20)
                .addService(new ControlGrpc.ControlImplBase() {
                    @Override
                    public void getDaemonStatus(GetDaemonStatusRequest call, StreamObserver<DaemonStatus> caller) {
                        caller.onNext(older ? DaemonStatus.getDefaultInstance() : status());
                        caller.onCompleted();
                    }
                })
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
