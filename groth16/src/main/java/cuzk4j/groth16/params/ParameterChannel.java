package cuzk4j.groth16.params;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import cuzk4j.groth16.ParameterException;
import cuzk4j.support.FilePaths;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;

/** Positional reads and writes in a file of points, for any number of threads. Every failure names the file. */
public final class ParameterChannel implements AutoCloseable {
    /** A buffer cannot span a whole array, and a read into the heap passes through a native copy of its size. */
    private static final long MAX_PIECE_BYTES = 16 << 20;

    /** What tells one state of a file from another without reading it. */
    record Stamp(Path path, long size, FileTime modified) {}

    private final Path path;
    private final FileChannel channel;
    private final BasicFileAttributes attributes;

    private ParameterChannel(Path path, FileChannel channel, BasicFileAttributes attributes) {
        this.path = path;
        this.channel = channel;
        this.attributes = attributes;
    }

    static ParameterChannel open(Path path) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw ParameterException.in(path, "is not a regular file");
            }
            return new ParameterChannel(path, FileChannel.open(path), attributes);
        } catch (IOException e) {
            throw ParameterException.of("read", path, e);
        }
    }

    /** Opens a file for reading and writing, and makes it and its directory if need be. */
    public static ParameterChannel openForWriting(Path path) {
        try {
            Files.createDirectories(FilePaths.directoryOf(path));
            FileChannel channel = FileChannel.open(path, CREATE, READ, WRITE);
            return new ParameterChannel(path, channel, Files.readAttributes(path, BasicFileAttributes.class));
        } catch (IOException e) {
            throw ParameterException.of("write", path, e);
        }
    }

    Path path() {
        return path;
    }

    /** When it was opened. */
    long size() {
        return attributes.size();
    }

    Stamp stamp() {
        return new Stamp(path, size(), attributes.lastModifiedTime());
    }

    /** Fails unless the path still leads to the file that was opened, as it was then. */
    void requireUnchanged() {
        BasicFileAttributes found;
        try {
            found = Files.readAttributes(path, BasicFileAttributes.class);
        } catch (IOException e) {
            throw ParameterException.of("read", path, e);
        }
        if (!Objects.equals(found.fileKey(), attributes.fileKey())) {
            throw problem("was replaced while it was open");
        }
        if (found.size() < size()) {
            throw problem("was cut short while it was open: it has " + found.size() + " of " + size() + " bytes");
        }
        if (!new Stamp(path, found.size(), found.lastModifiedTime()).equals(stamp())) {
            throw problem("was changed while it was open");
        }
    }

    /** Fails unless the file reaches {@code end}, where {@code part} ends. */
    void requireLength(long end, String part) {
        if (size() == 0) {
            throw problem("is empty");
        }
        if (size() < end) {
            throw problem("is cut short: it has " + size() + " bytes, but " + part + " ends at byte " + end);
        }
    }

    ByteBuffer read(long position, int length, String part) {
        requireLength(position + length, part);
        byte[] bytes = new byte[length];
        read(position, MemorySegment.ofArray(bytes));
        return ByteBuffer.wrap(bytes);
    }

    public void read(long position, MemorySegment into) {
        try {
            for (long done = 0; done < into.byteSize(); ) {
                MemorySegment piece = into.asSlice(done, Math.min(MAX_PIECE_BYTES, into.byteSize() - done));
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

    public void write(long position, MemorySegment bytes) {
        try {
            for (long done = 0; done < bytes.byteSize(); ) {
                MemorySegment piece = bytes.asSlice(done, Math.min(MAX_PIECE_BYTES, bytes.byteSize() - done));
                done += channel.write(piece.asByteBuffer(), position + done);
            }
        } catch (IOException e) {
            throw ParameterException.of("write", path, e);
        }
    }

    void truncate(long bytes) {
        try {
            channel.truncate(bytes);
        } catch (IOException e) {
            throw ParameterException.of("write", path, e);
        }
    }

    /** Returns when all that was written is on the disk. */
    public void sync() {
        try {
            channel.force(false);
        } catch (IOException e) {
            throw ParameterException.of("write", path, e);
        }
    }

    ParameterException problem(String predicate) {
        return ParameterException.in(path, predicate);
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
