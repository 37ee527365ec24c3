package cuzk4j.server.service;

import static cuzk4j.server.log.Futures.afterwards;

import com.google.protobuf.Message;
import cuzk.v1.ProvingEngineGrpc;
import cuzk4j.engine.model.EngineException;
import cuzk4j.server.wire.RequestBytes;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Binds each RPC to a function from its request to its future answer. No thread waits for an answer, and a caller
 * who leaves cancels the future.
 */
final class Routes {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);

    private final List<ServerMethodDefinition<byte[], ?>> methods = new ArrayList<>();

    <Q extends Message, A> Routes add(MethodDescriptor<Q, A> method, Function<Q, CompletableFuture<A>> handler) {
        PrototypeMarshaller<Q> requests = (PrototypeMarshaller<Q>) method.getRequestMarshaller();
        Q prototype = Objects.requireNonNull(requests.getMessagePrototype());
        methods.add(ServerMethodDefinition.create(
                method.toBuilder(new RequestBytes(), method.getResponseMarshaller())
                        .build(),
                ServerCalls.asyncUnaryCall((bytes, caller) -> answer(
                        (ServerCallStreamObserver<A>) caller,
                        () -> handler.apply(RequestBytes.toMessage(bytes, requests.getMessageClass(), prototype))))));
        return this;
    }

    /** Keeps the generated schema, which reflection serves. */
    ServerServiceDefinition build() {
        ServiceDescriptor.Builder descriptor = ServiceDescriptor.newBuilder(ProvingEngineGrpc.SERVICE_NAME)
                .setSchemaDescriptor(ProvingEngineGrpc.getServiceDescriptor().getSchemaDescriptor());
        methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(descriptor.build());
        methods.forEach(service::addMethod);
        return service.build();
    }

    private static <A> void answer(ServerCallStreamObserver<A> caller, Supplier<CompletableFuture<A>> handler) {
        CompletableFuture<A> answer = attempt(handler);
        caller.setOnCancelHandler(() -> answer.cancel(false));
        afterwards(answer, () -> {
            if (!answer.isCompletedExceptionally()) {
                caller.onNext(answer.resultNow());
                caller.onCompleted();
            } else if (!answer.isCancelled()) {
                caller.onError(status(answer.exceptionNow()).asRuntimeException());
            }
        });
    }

    private static <A> CompletableFuture<A> attempt(Supplier<CompletableFuture<A>> handler) {
        try {
            return handler.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static Status status(Throwable error) {
        return switch (error) {
            case StatusRuntimeException e -> e.getStatus();
            case EngineException e -> ProvingService.status(e.failure());
            case IllegalArgumentException e -> Status.INVALID_ARGUMENT.withDescription(e.getMessage());
            default -> {
                LOG.error("a call failed unexpectedly", error);
                yield Status.INTERNAL.withDescription(error.toString());
            }
        };
    }
}
