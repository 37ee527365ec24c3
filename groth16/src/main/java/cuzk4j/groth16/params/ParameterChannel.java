package cuzk4j.groth16.params;

import cuzk4j.groth16.ParameterException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.regex.Pattern;

/** Positional reads from a parameter file, for any number of threads. Every failure names the file. */
public final class ParameterChannel implements AutoCloseable {
    /** A buffer cannot span a whole array, and a read into the heap passes through a native copy of its size. */
    private static final long MAX_READ_BYTES = 16 << 20;

    /** A key starts with random bytes, and that this many of them are printable has a chance of 2^-44. */
    private static final int TEXT_SAMPLE_BYTES = 32;

    private static final Pattern TEXT = Pattern.compile("\uFEFF?([\\p{Print}\\s]+)");

    private final Path path;
    private final FileChannel channel;
    private final BasicFileAttributes attributes;

    private ParameterChannel(Path path, FileChannel channel, BasicFileAttributes attributes) {
        this.path = path;
        this.channel = channel;
        this.attributes = attributes;
    }

    public static ParameterChannel open(Path path) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new ParameterException(path + " is not a regular file");
            }
            return new ParameterChannel(path, FileChannel.open(path), attributes);
        } catch (IOException e) {
            throw ParameterException.of("read", path, e);
        }
    }

    Path path() {
        return path;
    }

    long size() {
        return attributes.size();
    }

    FileTime modified() {
        return attributes.lastModifiedTime();
    }

    /** Recognises what a failed download leaves: nothing, or the server's error page. */
    public void requireBinary() {
        if (size() == 0) {
            throw problem("is empty");
        }
        ByteBuffer start = read(0, (int) Math.min(size(), TEXT_SAMPLE_BYTES), "the verifying key");
        if (TEXT.matcher(StandardCharsets.UTF_8.decode(start)).matches()) {
            throw problem("holds text, such as a web server's error page, instead of parameters");
        }
    }

    /** Fails unless the file reaches {@code end}, where {@code part} ends. */
    void requireLength(long end, String part) {
        if (size() < end) {
            throw problem("is cut short: it has " + size() + " bytes, but " + part + " ends at byte " + end);
        }
    }

    public ByteBuffer read(long position, int length, String part) {
        requireLength(position + length, part);
        byte[] bytes = new byte[length];
        read(position, MemorySegment.ofArray(bytes));
        return ByteBuffer.wrap(bytes);
    }

    void read(long position, MemorySegment into) {
        try {
            for (long done = 0; done < into.byteSize(); ) {
                MemorySegment piece = into.asSlice(done, Math.min(MAX_READ_BYTES, into.byteSize() - done));
                int count = channel.read(piece.asByteBuffer(), position + done);
                if (count < 0) {
                    throw problem("was cut short while it was open: it ends before byte " + (position + done));
                }
                done += count;
            }
        } catch (IOException e) {
            throw ParameterException.of("read", path, e);
        }
    }

    public ParameterException problem(String predicate) {
        return new ParameterException(path + " " + predicate);
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw ParameterException.of("close", path, e);
        }
    }
}
