package cuzk4j.cli.doctor;

import cuzk4j.math.ffi.Libc;
import cuzk4j.support.ParallelLoop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Times large reads of a file as the daemon makes them: several at once, and past the page cache. */
final class DiskSpeed {
    private static final int READERS = 4;
    private static final long PIECE = 8 << 20;
    private static final long ALIGNMENT = 4096;
    private static final long TRIAL_BYTES = 1L << 30;
    private static final Duration LONGEST = Duration.ofSeconds(2);

    private DiskSpeed() {}

    /** In bytes a second. */
    static double of(Path file) throws IOException {
        int descriptor = open(file);
        try {
            return time(descriptor, Files.size(file));
        } finally {
            Libc.close(descriptor);
        }
    }

    /** The same for a directory that has no large file yet. It writes one, which has no name while it has contents. */
    static double ofTrialFile(Path directory) throws IOException {
        long most = Math.min(TRIAL_BYTES, Files.getFileStore(directory).getUsableSpace() / 4);
        Path file = Files.createTempFile(directory, ".cuzk4j-doctor", "");
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.DSYNC)) {
            int descriptor = open(file);
            try {
                Files.delete(file);
                fill(channel, most);
                return time(descriptor, channel.size());
            } finally {
                Libc.close(descriptor);
            }
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** With random bytes, which no file system can compress. */
    private static void fill(FileChannel channel, long most) throws IOException {
        byte[] piece = new byte[(int) PIECE];
        ThreadLocalRandom.current().nextBytes(piece);
        long end = System.nanoTime() + LONGEST.toNanos();
        do {
            channel.write(ByteBuffer.wrap(piece));
        } while (channel.size() < most && System.nanoTime() - end < 0);
    }

    private static double time(int descriptor, long size) throws IOException {
        AtomicLong next = new AtomicLong();
        AtomicLong bytes = new AtomicLong();
        long start = System.nanoTime();
        long end = start + LONGEST.toNanos();
        try {
            ParallelLoop.forEach(
                    READERS,
                    _ -> bytes.addAndGet(read(descriptor, size, next, end)),
                    Thread.ofPlatform()::start,
                    READERS);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        return bytes.get() / ((System.nanoTime() - start) / 1e9);
    }

    /** A file system without direct reads, such as an older tmpfs or ZFS, is timed with its cache. */
    private static int open(Path file) throws IOException {
        try {
            return Libc.open(file, Libc.O_RDONLY | Libc.O_DIRECT);
        } catch (Libc.Errno e) {
            if (e.number() != Libc.EINVAL) {
                throw e;
            }
            return Libc.open(file, Libc.O_RDONLY);
        }
    }

    private static long read(int descriptor, long size, AtomicLong next, long end) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(PIECE, ALIGNMENT);
            long bytes = 0;
            for (long at = next.getAndAdd(PIECE); at < size; at = next.getAndAdd(PIECE)) {
                bytes += Libc.pread(descriptor, buffer, at);
                if (System.nanoTime() - end > 0) {
                    break;
                }
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
