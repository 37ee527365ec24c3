package cuzk4j.server.monitor;

import cuzk4j.protocol.NativeTransport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A read-only HTTP port that cannot use up the process's file descriptors. A connection carries one request and has a
 * time limit. Beyond a number of them the oldest is closed, so that idle peers never shut out a health check.
 */
final class HttpPort implements AutoCloseable {
    static final int MOST_CONNECTIONS = 64;

    /** Of the answers that their peers have not taken yet. */
    static final long MOST_UNSENT_BYTES = 32 << 20;

    /** Of a POST's form, which carries the parameters that would not fit a URL. */
    static final int MOST_FORM_BYTES = 256 << 10;

    /** @param shared whether pages of other origins may read it */
    record Reply(int code, String type, String body, boolean shared) {
        static Reply text(int code, String line) {
            return new Reply(code, "text/plain; charset=utf-8", line + "\n", false);
        }
    }

    private final Function<QueryStringDecoder, CompletableFuture<Reply>> routes;
    private final Duration lifetime;
    private final EventLoopGroup loop;
    private final Channel listener;

    /** Oldest first. Only the loop's one thread touches these. */
    private final SequencedSet<Channel> idle = new LinkedHashSet<>();

    private final SequencedSet<Channel> active = new LinkedHashSet<>();

    private final SequencedMap<Channel, Integer> unsent = new LinkedHashMap<>();

    /** @param routes must not block */
    HttpPort(
            InetSocketAddress address, Duration lifetime, Function<QueryStringDecoder, CompletableFuture<Reply>> routes)
            throws IOException {
        this.routes = routes;
        this.lifetime = lifetime;
        loop = NativeTransport.loops("http-io", 1);
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(EpollServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel connection) {
                        admit(connection);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        listener = bound.channel();
        if (!bound.isSuccess()) {
            close();
            throw new IOException(bound.cause().getMessage(), bound.cause());
        }
    }

    int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    private void admit(Channel connection) {
        if (idle.size() + active.size() >= MOST_CONNECTIONS) {
            var _ = (idle.size() > active.size() ? idle : active).removeFirst().close();
        }
        idle.add(connection);
        Future<?> limit = loop.schedule(
                () -> {
                    var _ = connection.close();
                },
                lifetime.toNanos(),
                TimeUnit.NANOSECONDS);
        var _ = connection.closeFuture().addListener(_ -> {
            limit.cancel(false);
            idle.remove(connection);
            active.remove(connection);
            unsent.remove(connection);
        });
        connection.pipeline().addLast(new HttpServerCodec(), new Exchange());
    }

    private final class Exchange extends SimpleChannelInboundHandler<Object> {
        private final ByteArrayOutputStream form = new ByteArrayOutputStream();
        private @Nullable HttpRequest request;

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (!idle.contains(context.channel())) {
                if (message instanceof HttpRequest) {
                    // The codec would remember any number of pipelined requests.
                    context.channel().config().setAutoRead(false);
                }
                return;
            }
            if (message instanceof HttpRequest head) {
                request = head;
            }
            // A form that is too long is read to its end, since closing on unread bytes would lose the refusal.
            if (message instanceof HttpContent part && form.size() <= MOST_FORM_BYTES) {
                form.writeBytes(ByteBufUtil.getBytes(part.content()));
            }
            if (request != null
                    && (message instanceof LastHttpContent
                            || request.decoderResult().isFailure())) {
                idle.remove(context.channel());
                active.add(context.channel());
                var _ = answer(request, form)
                        .thenApply(HttpPort::response)
                        .thenAcceptAsync(response -> send(context.channel(), response), loop);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable reset) {
            var _ = context.close();
        }
    }

    private void send(Channel connection, FullHttpResponse response) {
        if (connection.isOpen()) {
            unsent.put(connection, response.content().readableBytes());
        }
        while (unsent.size() > 1
                && unsent.values().stream().mapToLong(Integer::longValue).sum() > MOST_UNSENT_BYTES) {
            var _ = unsent.pollFirstEntry().getKey().close();
        }
        var _ = connection.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }

    private CompletableFuture<Reply> answer(HttpRequest request, ByteArrayOutputStream form) {
        if (request.decoderResult().cause() instanceof TooLongHttpLineException) {
            return refusal(414, "the URL is too long; POST its parameters as a form");
        }
        if (request.decoderResult().isFailure()) {
            return refusal(400, "this is the status port, which speaks HTTP/1.1; gRPC is on daemon.listen");
        }
        boolean search =
                request.method().equals(HttpMethod.POST) && request.uri().matches("/jobs(\\?.*)?");
        if (!search
                && !request.method().equals(HttpMethod.GET)
                && !request.method().equals(HttpMethod.HEAD)) {
            return refusal(405, "only GET is served, and POST for /jobs");
        }
        if (form.size() > MOST_FORM_BYTES) {
            return refusal(413, "a search takes at most " + (MOST_FORM_BYTES >> 10) + " KiB");
        }
        String fields = search ? (request.uri().contains("?") ? "&" : "?") + form.toString(StandardCharsets.UTF_8) : "";
        try {
            return routes.apply(new QueryStringDecoder(request.uri() + fields));
        } catch (IllegalArgumentException e) {
            return refusal(400, String.valueOf(e.getMessage()));
        }
    }

    private static CompletableFuture<Reply> refusal(int code, String reason) {
        return CompletableFuture.completedFuture(Reply.text(code, reason));
    }

    /** The codec leaves the body out of an answer to HEAD. */
    private static FullHttpResponse response(Reply reply) {
        byte[] body = reply.body().getBytes(StandardCharsets.UTF_8);
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.code()), Unpooled.wrappedBuffer(body));
        response.headers()
                .set("Content-Type", reply.type())
                .set("Content-Length", body.length)
                .set("Connection", "close")
                .set("Cache-Control", "no-store")
                .set("X-Content-Type-Options", "nosniff")
                .set("Content-Security-Policy", "default-src 'self'; img-src data:");
        if (reply.shared()) {
            response.headers().set("Access-Control-Allow-Origin", "*");
        }
        return response;
    }

    @Override
    public void close() {
        var _ = loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
