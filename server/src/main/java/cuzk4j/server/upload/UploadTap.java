package cuzk4j.server.upload;

import cuzk4j.server.config.TransportConfig;
import cuzk4j.server.socket.ConnectionLimits;
import io.grpc.Context;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.InternalProtocolNegotiator.ProtocolNegotiator;
import io.grpc.netty.InternalProtocolNegotiators;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerAdapter;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.unix.DomainSocketChannel;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.util.AsciiString;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives every call an {@link Upload} and a {@link CallFootprint}, by listening to the HTTP/2 frames in front of gRPC. The
 * protocol negotiator is the only place where grpc-netty hands out a connection's decoder. As an interceptor it must run
 * first, in order to see every answer.
 */
public final class UploadTap extends ServerStreamTracer.Factory implements ProtocolNegotiator, ServerInterceptor {
    /** gRPC asks for a call's tracer while it handles the call's headers, on the same thread. */
    private static final ScopedValue<Upload> OPENING = ScopedValue.newInstance();

    private final ConnectionLimits limits = new ConnectionLimits();
    private final boolean plainUnix;
    private volatile ProtocolNegotiator negotiator;

    /** @param plainUnix whether {@code negotiator}, which may speak TLS, is for TCP alone */
    public UploadTap(ProtocolNegotiator negotiator, boolean plainUnix) {
        this.negotiator = negotiator;
        this.plainUnix = plainUnix;
    }

    /** For the connections to come. */
    public void use(ProtocolNegotiator next) {
        negotiator = next;
    }

    @Override
    public AsciiString scheme() {
        return negotiator.scheme();
    }

    @Override
    public ChannelHandler newHandler(GrpcHttp2ConnectionHandler grpc) {
        return new ChannelHandlerAdapter() {
            @Override
            public void handlerAdded(ChannelHandlerContext context) {
                Channel channel = context.channel();
                grpc.decoder().frameListener(new Frames(grpc, limits.admit(channel)));
                ProtocolNegotiator chosen = plainUnix && channel instanceof DomainSocketChannel
                        ? InternalProtocolNegotiators.serverPlaintext()
                        : negotiator;
                context.pipeline().replace(this, null, chosen.newHandler(grpc));
            }
        };
    }

    @Override
    public void close() {
        negotiator.close();
    }

    @Override
    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
        Upload upload = OPENING.get();
        return new ServerStreamTracer() {
            @Override
            public Context filterContext(Context context) {
                return context.withValue(Upload.CURRENT, upload);
            }

            @Override
            public void outboundWireSize(long bytes) {
                upload.footprint().sent(bytes);
            }

            @Override
            public void streamClosed(Status status) {
                upload.onClosed();
            }
        };
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Upload upload = Upload.CURRENT.get();
        ServerCall<Q, A> watched = new SimpleForwardingServerCall<>(call) {
            @Override
            public void close(Status status, Metadata trailers) {
                upload.footprint().answered(!upload.channel().isWritable());
                call.close(status, trailers);
            }
        };
        return next.startCall(watched, headers);
    }

    private static final class Frames extends Http2FrameListenerDecorator {
        /** What HTTP/2 counts for a header beside its text. */
        private static final int HEADER_OVERHEAD = 32;

        private final Http2Connection connection;
        private final Http2Connection.PropertyKey key;
        private final ConnectionLimits.Connection limited;
        private boolean widened;
        private long received;

        Frames(GrpcHttp2ConnectionHandler grpc, ConnectionLimits.Connection limited) {
            super(grpc.decoder().frameListener());
            connection = grpc.connection();
            key = connection.newKey();
            this.limited = limited;
            connection.addListener(new Http2ConnectionAdapter() {
                @Override
                public void onStreamClosed(Http2Stream stream) {
                    if (stream.getProperty(key) instanceof Upload upload) {
                        upload.footprint().close();
                    }
                }
            });
        }

        /** Netty's decoder reports all headers through this overload. */
        @Override
        public void onHeadersRead(
                ChannelHandlerContext context,
                int id,
                Http2Headers headers,
                int dependency,
                short weight,
                boolean exclusive,
                int padding,
                boolean last)
                throws Http2Exception {
            if (!widened) {
                widened = true;
                widen(context, connection.connectionStream());
            }
            Http2Stream stream = connection.stream(id);
            // Trailers open no call.
            Upload upload = stream.getProperty(key) instanceof Upload open ? open : open(context, id, headers);
            stream.setProperty(key, upload);
            if (last) {
                upload.onData(Unpooled.EMPTY_BUFFER, true);
            }
            upload.recount();
            ScopedValue.where(OPENING, upload).call(() -> {
                super.onHeadersRead(context, id, headers, dependency, weight, exclusive, padding, last);
                return upload;
            });
        }

        @Override
        public int onDataRead(ChannelHandlerContext context, int id, ByteBuf data, int padding, boolean last)
                throws Http2Exception {
            Http2Stream stream = connection.stream(id);
            if (stream == null || !(stream.getProperty(key) instanceof Upload upload)) {
                return super.onDataRead(context, id, data, padding, last);
            }
            received += data.readableBytes();
            upload.onData(data, last);
            // A waiting frame would keep alive the whole network buffer that it is a slice of.
            ByteBuf frame = upload.isAdmitted() ? data.retain() : Unpooled.copiedBuffer(data);
            try {
                return super.onDataRead(context, id, frame, padding, last);
            } finally {
                frame.release();
            }
        }

        private Upload open(ChannelHandlerContext context, int id, Http2Headers headers) {
            boolean forProof = UploadGate.waitsForProof(String.valueOf(headers.path()));
            CallFootprint footprint = new CallFootprint(limited.newCall(), forProof, headerBytes(headers));
            return new Upload(
                    context.channel(),
                    footprint,
                    () -> widen(context, connection.stream(id)),
                    bytes -> new StallDetector.Count(bytes, received, connection.numActiveStreams()));
        }

        private static long headerBytes(Http2Headers headers) {
            long bytes = 0;
            for (Map.Entry<CharSequence, CharSequence> header : headers) {
                bytes += header.getKey().length() + header.getValue().length() + HEADER_OVERHEAD;
            }
            return bytes;
        }

        /** @param stream null if it has ended */
        private void widen(ChannelHandlerContext context, @Nullable Http2Stream stream) {
            if (stream == null) {
                return;
            }
            try {
                connection
                        .local()
                        .flowController()
                        .incrementWindowSize(
                                stream, TransportConfig.WINDOW_BYTES - TransportConfig.WAITING_WINDOW_BYTES);
                context.flush();
            } catch (Http2Exception e) {
                context.pipeline().fireExceptionCaught(e);
            }
        }
    }
}
