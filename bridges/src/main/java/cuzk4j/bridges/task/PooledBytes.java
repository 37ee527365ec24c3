package cuzk4j.bridges.task;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * A growing run of bytes, whose memory the next task uses again once it is closed. A task has tens of megabytes, and as
 * garbage they would leave the bridge's size to the collector.
 */
public final class PooledBytes implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 << 10;

    /** Enough for four full-size tasks. What more of them needed is left to the collector. */
    private static final Queue<byte[]> POOL = new ArrayBlockingQueue<>((384 << 20) / CHUNK_BYTES);

    private final List<byte[]> chunks = new ArrayList<>();
    private int size;

    public void append(int value) {
        openChunk()[size % CHUNK_BYTES] = (byte) value;
        size++;
    }

    private void append(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            int used = size % CHUNK_BYTES;
            int count = Math.min(length - done, CHUNK_BYTES - used);
            System.arraycopy(bytes, offset + done, openChunk(), used, count);
            done += count;
            size += count;
        }
    }

    /** Appends what is written. Closing the stream frees nothing. */
    public OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                append(value);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                append(bytes, offset, length);
            }
        };
    }

    /** Passes a stream on and appends all that is read. It ends early, once {@link #size} is above the limit. */
    public InputStream recording(InputStream in, int limit) {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = size > limit ? -1 : in.read(bytes, offset, length);
                append(bytes, offset, Math.max(count, 0));
                return count;
            }
        };
    }

    /** Appends the rest of a stream, and returns false as soon as that has passed the limit. */
    public boolean fill(InputStream in, int limit) throws IOException {
        recording(in, limit).transferTo(OutputStream.nullOutputStream());
        return size <= limit;
    }

    public int size() {
        return size;
    }

    /** Shares the memory, so it is good until {@link #close}. Read it as a stream: its {@code writeTo} makes copies. */
    public ByteString view() {
        return ByteString.copyFrom(
                        chunks.stream().map(UnsafeByteOperations::unsafeWrap).toList())
                .substring(0, size);
    }

    @Override
    public void close() {
        chunks.forEach(POOL::offer);
        chunks.clear();
        size = 0;
    }

    /** The chunk that the next byte goes into. */
    private byte[] openChunk() {
        if (size == chunks.size() * CHUNK_BYTES) {
            chunks.add(Objects.requireNonNullElseGet(POOL.poll(), () -> new byte[CHUNK_BYTES]));
        }
        return chunks.getLast();
    }
}
