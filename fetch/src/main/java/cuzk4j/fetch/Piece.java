package cuzk4j.fetch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/** A stretch of the file in memory, filled from its start. Several connections may race to fill it. */
final class Piece {
    private final long start;
    private final byte[] content;
    private final AtomicLong received;
    private int filled;

    /** {@code received} counts the bytes of all pieces. */
    Piece(long start, long end, AtomicLong received) {
        this.start = start;
        this.content = new byte[Math.toIntExact(end - start)];
        this.received = received;
    }

    long end() {
        return start + content.length;
    }

    /** The file offset of the first missing byte. */
    synchronized long position() {
        return start + filled;
    }

    boolean isFull() {
        return position() == end();
    }

    synchronized ByteBuffer filledPart() {
        return ByteBuffer.wrap(content, 0, filled);
    }

    /**
     * Reads until the piece is full, from a stream that stands at the file offset {@code from}.
     *
     * @return false if another connection was faster
     */
    boolean fill(InputStream source, long from) throws IOException {
        byte[] buffer = new byte[64 << 10];
        for (long position = from; position < end(); ) {
            if (isFull()) {
                return false;
            }
            int count = source.read(buffer, 0, (int) Math.min(buffer.length, end() - position));
            if (count < 0) {
                throw new IOException("its answer ends early");
            }
            accept(position, buffer, count);
            position += count;
        }
        return true;
    }

    private synchronized void accept(long position, byte[] bytes, int count) {
        int fresh = (int) (position + count - position());
        if (fresh > 0) {
            System.arraycopy(bytes, count - fresh, content, filled, fresh);
            filled += fresh;
            received.addAndGet(fresh);
        }
    }
}
