package cuzk4j.support;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/**
 * A file that is written beside its place, and moved there when it is whole and on the disk. Readers see the older
 * file or the new one, also after a crash and when several processes write at once.
 */
public final class PendingFile implements AutoCloseable {
    private static final long MAX_WRITE_BYTES = 16 << 20;

    private final Path target;
    private final Path temporary;
    private final FileChannel channel;

    private PendingFile(Path target, long bytes, FileAttribute<?>... attributes) throws IOException {
        Path directory = FilePaths.directoryOf(target);
        long free = Files.getFileStore(Files.createDirectories(directory)).getUsableSpace();
        if (free < bytes) {
            throw new IOException("it needs " + bytes + " bytes, but its disk has " + free + " free");
        }
        this.target = target;
        this.temporary = directory.resolve("cuzk4j-" + UUID.randomUUID() + ".partial");
        this.channel = FileChannel.open(temporary, Set.of(CREATE_NEW, READ, WRITE), attributes);
    }

    /** Begins a file, and makes its directory if need be. Fails at once unless the disk has {@code bytes} free. */
    public static PendingFile begin(Path target, long bytes) throws IOException {
        return new PendingFile(target, bytes);
    }

    /** Begins a file that only this user can read. */
    public static PendingFile beginPrivate(Path target) throws IOException {
        return new PendingFile(
                target, 0, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** Writes a small file at a stroke. */
    public static void save(Path target, byte[] content) throws IOException {
        try (PendingFile file = begin(target, content.length)) {
            file.write(0, MemorySegment.ofArray(content));
            file.commit();
        }
    }

    /** For a large file that a command writes: Ctrl-C skips {@link #close}, and would leave it behind. */
    public PendingFile deleteOnExit() {
        temporary.toFile().deleteOnExit();
        return this;
    }

    /** Where the bytes are until {@link #commit}, for code that opens files itself. */
    public Path temporary() {
        return temporary;
    }

    /** Any number of threads may call this. */
    public void write(long position, MemorySegment bytes) throws IOException {
        for (long done = 0; done < bytes.byteSize(); ) {
            MemorySegment piece = bytes.asSlice(done, Math.min(MAX_WRITE_BYTES, bytes.byteSize() - done));
            done += channel.write(piece.asByteBuffer(), position + done);
        }
    }

    /** Gives the file its name, replacing an older one. */
    public void commit() throws IOException {
        channel.force(false);
        Files.move(temporary, target, ATOMIC_MOVE);
    }

    /** Deletes what was written, unless it was committed. */
    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(temporary);
        }
    }
}
