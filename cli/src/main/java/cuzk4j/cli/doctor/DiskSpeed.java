package cuzk4j.cli.doctor;

import cuzk4j.math.ffi.Libc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Times large reads of a file as the daemon makes them: several at once, and past the page cache. */
final class DiskSpeed {
    private static final int READERS = 4;
    private static final long PIECE = 8 << 20;
    private static final long ALIGNMENT = 4096;
    private static final Duration LONGEST = Duration.ofSeconds(2);

    private DiskSpeed() {}

    /** In bytes a second. */
    static double of(Path file) throws IOException {
        long size = Files.size(file);
        int descriptor = open(file);
        AtomicLong next = new AtomicLong();
        try (ExecutorService readers = Executors.newFixedThreadPool(READERS)) {
            long start = System.nanoTime();
            long end = start + LONGEST.toNanos();
            long bytes = Stream.generate(
                            () -> CompletableFuture.supplyAsync(() -> read(descriptor, size, next, end), readers))
                    .limit(READERS)
                    .toList()
                    .stream()
                    .mapToLong(CompletableFuture::join)
                    .sum();
            return bytes / ((System.nanoTime() - start) / 1e9);
        } catch (CompletionException e) {
            throw e.getCause() instanceof UncheckedIOException failed ? failed.getCause() : new IOException(e);
        } finally {
            Libc.close(descriptor);
        }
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
