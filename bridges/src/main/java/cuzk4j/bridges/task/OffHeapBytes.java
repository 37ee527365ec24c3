package cuzk4j.bridges.task;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A growing run of bytes that is freed when its owner closes it. A task has tens of megabytes, and on the heap the
 * bridge's size would be up to the collector.
 */
public final class OffHeapBytes implements AutoCloseable {
    private static final int FIRST_CHUNK = 8 << 10;
    private static final int LARGEST_CHUNK = 4 << 20;

    private final Arena arena = Arena.ofShared();
    private final List<ByteBuffer> chunks = new ArrayList<>();
    private int size;

    public void append(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (chunks.isEmpty() || !chunks.getLast().hasRemaining()) {
                chunks.add(arena.allocate(Math.clamp(size, FIRST_CHUNK, LARGEST_CHUNK))
                        .asByteBuffer());
            }
            int count = Math.min(length - done, chunks.getLast().remaining());
            chunks.getLast().put(bytes, offset + done, count);
            done += count;
            size += count;
        }
    }

    /** Appends what is written. Closing the stream frees nothing. */
    public OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                append(new byte[] {(byte) value}, 0, 1);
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

    /** Shares the memory, so it is good until {@link #close}. */
    public ByteString view() {
        return ByteString.copyFrom(chunks.stream()
                .map(chunk -> UnsafeByteOperations.unsafeWrap(chunk.duplicate().flip()))
                .toList());
    }

    @Override
    public void close() {
        arena.close();
    }
}
