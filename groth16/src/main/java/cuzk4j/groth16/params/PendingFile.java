package cuzk4j.groth16.params;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import cuzk4j.groth16.ParameterException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;

/** A file that is written beside its place, and moved there when it is whole and on the disk. */
final class PendingFile implements AutoCloseable {
    private static final long MAX_WRITE_BYTES = 16 << 20;

    private final Path target;
    private final Path temporary;
    private final FileChannel channel;

    PendingFile(Path target, long bytes) {
        Path directory = Objects.requireNonNull(target.toAbsolutePath().getParent());
        this.target = target;
        this.temporary = directory.resolve("cuzk4j-" + UUID.randomUUID() + ".partial");
        try {
            long free = Files.getFileStore(Files.createDirectories(directory)).getUsableSpace();
            if (free < bytes) {
                throw new ParameterException(target + " needs " + bytes + " bytes, but its disk has " + free + " free");
            }
            this.channel = FileChannel.open(temporary, CREATE_NEW, WRITE);
        } catch (IOException e) {
            throw ParameterException.of("write", target, e);
        }
        // Ctrl-C skips close(), and would leave tens of gigabytes behind.
        temporary.toFile().deleteOnExit();
    }

    void write(long position, MemorySegment bytes) {
        try {
            for (long done = 0; done < bytes.byteSize(); ) {
                MemorySegment piece = bytes.asSlice(done, Math.min(MAX_WRITE_BYTES, bytes.byteSize() - done));
                done += channel.write(piece.asByteBuffer(), position + done);
            }
        } catch (IOException e) {
            throw ParameterException.of("write", target, e);
        }
    }

    void commit() {
        try {
            channel.force(false);
            Files.move(temporary, target, ATOMIC_MOVE);
        } catch (IOException e) {
            throw ParameterException.of("write", target, e);
        }
    }

    @Override
    public void close() {
        try (channel) {
            Files.deleteIfExists(temporary);
        } catch (IOException e) {
            throw ParameterException.of("delete", temporary, e);
        }
    }
}
