package cuzk4j.bridges.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;

/** The one HTTP request of a connection, and its answer. It blocks, and reads no further than it is asked to. */
public final class HttpCall {
    public static final int MOST_HEADER_BYTES = 16 << 10;

    private static final int READ_BYTES = 32 << 10;

    private final SocketChannel socket;
    private final SilenceWatch silence;
    private final EmbeddedChannel decoder =
            new EmbeddedChannel(new HttpRequestDecoder(new HttpDecoderConfig().setMaxHeaderSize(MOST_HEADER_BYTES)));
    private final HttpRequest head;
    private ByteBuf input = Unpooled.buffer(READ_BYTES);
    private ByteBuf content = Unpooled.EMPTY_BUFFER;
    private boolean whole;

    /** Waits for the headers, and refuses those that are malformed or too long. */
    HttpCall(SocketChannel socket, SilenceWatch silence) throws IOException {
        this.socket = socket;
        this.silence = silence;
        // Buffers on the heap need no release when the call ends.
        decoder.config().setAllocator(new UnpooledByteBufAllocator(false, true));
        head = (HttpRequest) next();
        if (HttpUtil.is100ContinueExpected(head)) {
            write("HTTP/1.1 100 Continue\r\n\r\n");
        }
    }

    public HttpRequest head() {
        return head;
    }

    /** The declared length of the body, or -1. */
    public long length() {
        return HttpUtil.getContentLength(head, -1L);
    }

    /** What is still unread of the body. */
    public InputStream body() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return hasContent() ? content.readUnsignedByte() : -1;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (length > 0 && !hasContent()) {
                    return -1;
                }
                int count = Math.min(length, content.readableBytes());
                content.readBytes(bytes, offset, count);
                return count;
            }
        };
    }

    /** The miner never repeats a call. On a kept connection, one could cross our closing it for idleness. */
    public void answer(int status, String type, String line) throws IOException {
        write("HTTP/1.1 %s\r\nConnection: close\r\nContent-Type: %s\r\nContent-Length: %s\r\n\r\n%s\n"
                .formatted(HttpResponseStatus.valueOf(status), type, line.getBytes(UTF_8).length + 1, line));
    }

    private boolean hasContent() throws IOException {
        while (!content.isReadable() && !whole) {
            content.release();
            content = Unpooled.EMPTY_BUFFER;
            HttpContent next = (HttpContent) next();
            content = next.content();
            whole = next instanceof LastHttpContent;
        }
        return content.isReadable();
    }

    private HttpObject next() throws IOException {
        while (decoder.inboundMessages().isEmpty()) {
            if (input.refCnt() > 1) {
                // The decoder still holds part of a line in it.
                input = Unpooled.buffer(READ_BYTES);
            }
            int count = silence.during(() -> socket.read(input.nioBuffer(0, READ_BYTES)));
            if (count < 0) {
                throw new EOFException("the caller left before the end of its request");
            }
            decoder.writeInbound(input.setIndex(0, count).retain());
        }
        HttpObject next = decoder.readInbound();
        if (next.decoderResult().isFailure()) {
            String reason = "not an HTTP request with at most %d KiB of headers".formatted(MOST_HEADER_BYTES >> 10);
            answer(400, "text/plain", reason);
            throw new ProtocolException(reason);
        }
        return next;
    }

    private void write(String text) throws IOException {
        silence.during(() -> socket.write(UTF_8.encode(text)));
    }
}
