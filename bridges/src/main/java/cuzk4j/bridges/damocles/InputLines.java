package cuzk4j.bridges.damocles;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** One line after another, each as a stream that ends at its line feed, so that no line has to fit in memory. */
final class InputLines extends InputStream {
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;
    private boolean inLine;

    InputLines(InputStream in) {
        this.in = in;
    }

    /** Drops what is left of this line and waits for the next. Returns false at the end of the input. */
    boolean advance() throws IOException {
        transferTo(OutputStream.nullOutputStream());
        inLine = refill();
        return inLine;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!inLine || !refill()) {
            return -1;
        }
        if (buffer[position] == '\n') {
            position++;
            inLine = false;
            return -1;
        }
        int start = position;
        int most = start + Math.min(length, limit - start);
        int end = start;
        while (end < most && buffer[end] != '\n') {
            end++;
        }
        System.arraycopy(buffer, start, bytes, offset, end - start);
        position = end;
        return end - start;
    }

    private boolean refill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, in.read(buffer));
        }
        return position < limit;
    }
}
