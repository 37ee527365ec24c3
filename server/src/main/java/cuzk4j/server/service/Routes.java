package cuzk4j.server.service;

import static cuzk4j.server.log.Futures.afterwards;

import com.google.protobuf.Message;
import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.Failure;
import cuzk4j.server.upload.Upload;
import cuzk4j.server.wire.Causes;
import cuzk4j.server.wire.RequestBytes;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Binds each RPC to a function from its request to its future answer. No thread waits for an answer, and a caller
 * who leaves cancels the future.
 */
final class Routes {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);

    record Reply<A>(A message, Metadata trailers) {}

    private final ServiceDescriptor generated;
    private final List<ServerMethodDefinition<byte[], ?>> methods = new ArrayList<>();

    Routes(ServiceDescriptor generated) {
        this.generated = generated;
    }

    <Q extends Message, A> Routes add(MethodDescriptor<Q, A> method, Function<Q, CompletableFuture<A>> handler) {
        return addWithTrailers(
                method, request -> handler.apply(request).thenApply(message -> new Reply<>(message, new Metadata())));
    }

    <Q extends Message, A> Routes addWithTrailers(
            MethodDescriptor<Q, A> method, Function<Q, CompletableFuture<Reply<A>>> handler) {
        PrototypeMarshaller<Q> requests = (PrototypeMarshaller<Q>) method.getRequestMarshaller();
        methods.add(ServerMethodDefinition.create(
                method.toBuilder(new RequestBytes(), method.getResponseMarshaller())
                        .build(),
                (call, _) -> {
                    call.request(1);
                    return new UnaryCall<>(call, requests, handler);
                }));
        return this;
    }

    /** Keeps the generated schema, which reflection serves. */
    ServerServiceDefinition build() {
        ServiceDescriptor.Builder descriptor =
                ServiceDescriptor.newBuilder(generated.getName()).setSchemaDescriptor(generated.getSchemaDescriptor());
        methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(descriptor.build());
        methods.forEach(service::addMethod);
        return service.build();
    }

    private static final class UnaryCall<Q extends Message, A> extends ServerCall.Listener<byte[]> {
        private final ServerCall<byte[], A> call;
        private final PrototypeMarshaller<Q> requests;
        private final Function<Q, CompletableFuture<Reply<A>>> handler;
        private final CompletableFuture<Void> left = new CompletableFuture<>();
        private byte @Nullable [] request;

        UnaryCall(
                ServerCall<byte[], A> call,
                PrototypeMarshaller<Q> requests,
                Function<Q, CompletableFuture<Reply<A>>> handler) {
            this.call = call;
            this.requests = requests;
            this.handler = handler;
        }

        @Override
        public void onMessage(byte[] message) {
            request = message;
        }

        @Override
        public void onHalfClose() {
            byte[] bytes = request;
            request = null;
            if (bytes == null) {
                fail(new IllegalArgumentException("the call ended without a request"));
                return;
            }
            Q prototype = Objects.requireNonNull(requests.getMessagePrototype());
            CompletableFuture<Void> handled = Upload.CURRENT
                    .get()
                    .handle(() -> RequestBytes.countFields(bytes, prototype), () -> {
                        // Otherwise calls that are opened and dropped could queue up faster than they run.
                        if (!left.isDone()) {
                            follow(handler.apply(RequestBytes.toMessage(bytes, requests.getMessageClass(), prototype)));
                        }
                    });
            afterwards(handled, () -> {
                if (handled.isCompletedExceptionally()) {
                    fail(handled.exceptionNow());
                }
            });
        }

        @Override
        public void onCancel() {
            request = null;
            left.complete(null);
        }

        private void follow(CompletableFuture<Reply<A>> answer) {
            afterwards(left, () -> answer.cancel(false));
            afterwards(answer, () -> {
                if (!answer.isCompletedExceptionally()) {
                    send(answer.resultNow());
                } else if (!answer.isCancelled()) {
                    fail(answer.exceptionNow());
                }
            });
        }

        private void send(Reply<A> reply) {
            call.sendHeaders(new Metadata());
            call.sendMessage(reply.message());
            call.close(Status.OK, reply.trailers());
        }

        private void fail(Throwable error) {
            StatusRuntimeException refusal = switch (error) {
                case StatusRuntimeException e -> e;
                case EngineException e -> Causes.error(e.failure());
                case IllegalArgumentException e ->
                    Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException();
                default -> {
                    LOG.error("a call failed unexpectedly", error);
                    yield Causes.error(new Failure(Failure.Cause.INTERNAL, error.toString()));
                }
            };
            call.close(refusal.getStatus(), Objects.requireNonNullElseGet(refusal.getTrailers(), Metadata::new));
        }
    }
}
