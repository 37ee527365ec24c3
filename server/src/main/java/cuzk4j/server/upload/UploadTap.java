package cuzk4j.server.upload;

import cuzk4j.server.config.TransportConfig;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.InternalProtocolNegotiator.ProtocolNegotiator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.util.AsciiString;
import org.jspecify.annotations.Nullable;

/**
 * Gives every call an {@link Upload}, by listening to the HTTP/2 frames in front of gRPC. The protocol negotiator is
 * the only place where grpc-netty hands out a connection's decoder.
 */
public final class UploadTap extends ServerStreamTracer.Factory implements ProtocolNegotiator {
    /** gRPC asks for a call's tracer while it handles the call's headers, on the same thread. */
    private static final ScopedValue<Upload> OPENING = ScopedValue.newInstance();

    private volatile ProtocolNegotiator negotiator;

    public UploadTap(ProtocolNegotiator negotiator) {
        this.negotiator = negotiator;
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
        grpc.decoder().frameListener(new Frames(grpc));
        return negotiator.newHandler(grpc);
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
            public void streamClosed(Status status) {
                upload.onClosed();
            }
        };
    }

    private static final class Frames extends Http2FrameListenerDecorator {
        private final Http2Connection connection;
        private final Http2Connection.PropertyKey key;
        private boolean widened;
        private long received;

        Frames(GrpcHttp2ConnectionHandler grpc) {
            super(grpc.decoder().frameListener());
            connection = grpc.connection();
            key = connection.newKey();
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
            Upload upload = new Upload(
                    context.executor(),
                    () -> widen(context, connection.stream(id)),
                    bytes -> new StallDetector.Count(bytes, received, connection.numActiveStreams()));
            Http2Stream stream = connection.stream(id);
            if (stream != null) {
                stream.setProperty(key, upload);
            }
            if (last) {
                upload.onData(Unpooled.EMPTY_BUFFER, true);
            }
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
