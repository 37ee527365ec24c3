package cuzk4j.cli.fetch;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import cuzk4j.cli.terminal.Progress;
import cuzk4j.cli.terminal.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;

/**
 * Fetches one large file. It grows under another name, where a later run resumes it, and gets its own name only once
 * its content has passed a check, so a daemon that watches the directory never sees a part of it.
 */
final class Download {
    private static final int MOST_FRUITLESS_ATTEMPTS = 5;
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final int TOO_MANY_REQUESTS = 429;

    /** Judges a finished download. */
    interface Check {
        boolean passes(Path file) throws IOException;
    }

    /** An answer that asking again will not change. */
    private static final class Refusal extends IOException {
        Refusal(String message) {
            super(message);
        }
    }

    private final URI source;
    private final Path target;
    private final Path part;
    private final Duration pause;
    private volatile long received;
    private volatile long total = -1;

    /** {@code pause} is the wait before another attempt. */
    Download(URI source, Path target, Duration pause) {
        this.source = source;
        this.target = target;
        this.part = target.resolveSibling(target.getFileName() + ".part");
        this.pause = pause;
    }

    void run(PrintWriter err, String label, Check check) throws IOException, InterruptedException {
        try (FileChannel file = FileChannel.open(part, CREATE, WRITE)) {
            if (file.tryLock() == null) {
                throw new IOException("another process is downloading " + part);
            }
            try (Progress progress = Progress.start(err, "downloading " + label)) {
                progress.following(() -> Units.bytes(received) + (total < 0 ? "" : " of " + Units.bytes(total)));
                fetchWithRetries(file);
                file.force(true);
            }
            if (!check.passes(part)) {
                Files.delete(part);
                throw new IOException("what %s sent does not have the published digest of %s, and was deleted"
                        .formatted(source, target.getFileName()));
            }
            Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** A transfer of hours may break many times, so only attempts that bring nothing new count against it. */
    private void fetchWithRetries(FileChannel file) throws IOException, InterruptedException {
        long furthest = file.size();
        for (int fruitless = 0; ; Thread.sleep(pause)) {
            try {
                fetchRest(file);
                return;
            } catch (IOException e) {
                fruitless = file.size() > furthest ? 0 : fruitless + 1;
                furthest = Math.max(furthest, file.size());
                if (e instanceof Refusal || fruitless == MOST_FRUITLESS_ATTEMPTS) {
                    throw new IOException(
                            "cannot download %s: %s. Run the command again to resume."
                                    .formatted(source, e instanceof Refusal ? e.getMessage() : e),
                            e);
                }
            }
        }
    }

    private void fetchRest(FileChannel file) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) source.toURL().openConnection();
        connection.setConnectTimeout((int) TIMEOUT.toMillis());
        connection.setReadTimeout((int) TIMEOUT.toMillis());
        connection.setRequestProperty("Range", "bytes=" + file.size() + "-");
        try {
            int status = connection.getResponseCode();
            switch (status) {
                case RANGE_NOT_SATISFIABLE -> {} // Nothing lies past what we have.
                case HttpURLConnection.HTTP_PARTIAL -> append(connection, file);
                case HttpURLConnection.HTTP_OK -> append(connection, file.truncate(0));
                default -> {
                    String message = "the server answered with status " + status;
                    boolean passing = status >= HttpURLConnection.HTTP_INTERNAL_ERROR || status == TOO_MANY_REQUESTS;
                    throw passing ? new IOException(message) : new Refusal(message);
                }
            }
        } finally {
            connection.disconnect();
        }
    }

    private void append(HttpURLConnection connection, FileChannel file) throws IOException {
        long length = connection.getContentLengthLong();
        long position = file.size();
        total = length < 0 ? -1 : position + length;
        long free = Files.getFileStore(part).getUsableSpace();
        if (length > free) {
            throw new Refusal(
                    "%d more bytes must fit into %s, which has room for %d".formatted(length, part.getParent(), free));
        }
        byte[] buffer = new byte[1 << 20];
        try (InputStream body = connection.getInputStream()) {
            for (int count; (count = body.read(buffer)) >= 0; received = position) {
                for (ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, count); bytes.hasRemaining(); ) {
                    position += file.write(bytes, position);
                }
            }
        }
        if (position < total) {
            throw new IOException("the connection ended after %d of %d bytes".formatted(position, total));
        }
    }
}
