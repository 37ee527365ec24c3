package cuzk4j.cli;

import cuzk.control.v1.ControlGrpc;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.GetDaemonStatusRequest;
import cuzk.trace.v1.TracingGrpc;
import cuzk.v1.GetStatusRequest;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.ProveRequest;
import cuzk.v1.ProveResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.client.DaemonClient;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;

/** Passes proofs and questions of status on to a daemon, as a balancer does, and denies all other calls. */
final class ProvingOnlyProxy extends ProvingEngineGrpc.ProvingEngineImplBase
        implements ServerInterceptor, AutoCloseable {
    private static final Set<String> PASSED = Set.of(
            "cuzk.v1.ProvingEngine/Prove", "cuzk.v1.ProvingEngine/GetStatus", "cuzk4j.v1.Control/GetDaemonStatus");

    private final DaemonClient daemon;
    private final Server server;

    ProvingOnlyProxy(String address) throws IOException {
        daemon = DaemonClient.connect(address);
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
                .addService(this)
                .addService(new ControlGrpc.ControlImplBase() {
                    @Override
                    public void getDaemonStatus(GetDaemonStatusRequest request, StreamObserver<DaemonStatus> answer) {
                        answer.onNext(daemon.daemonStatus());
                        answer.onCompleted();
                    }
                })
                .addService(new TracingGrpc.TracingImplBase() {})
                .intercept(this)
                .build()
                .start();
    }

    String address() {
        return "127.0.0.1:" + server.getPort();
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        if (PASSED.contains(call.getMethodDescriptor().getFullMethodName())) {
            return next.startCall(call, headers);
        }
        call.close(Status.PERMISSION_DENIED, new Metadata());
        return new ServerCall.Listener<>() {};
    }

    @Override
    public void prove(ProveRequest request, StreamObserver<ProveResponse> answer) {
        answer.onNext(ProveResponse.newBuilder()
                .setResult(daemon.prove(request.getSubmit()))
                .build());
        answer.onCompleted();
    }

    @Override
    public void getStatus(GetStatusRequest request, StreamObserver<GetStatusResponse> answer) {
        answer.onNext(daemon.status());
        answer.onCompleted();
    }

    @Override
    public void close() {
        server.shutdownNow();
        daemon.close();
    }
}
