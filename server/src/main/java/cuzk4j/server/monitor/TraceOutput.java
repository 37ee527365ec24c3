package cuzk4j.server.monitor;

import com.google.common.base.Utf8;
import cuzk4j.server.log.LineSink;
import cuzk4j.support.IoText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One trace on the disk: a JSON list, whose closing bracket the format lets a crash leave out. Only a thread of its own
 * opens and writes the file, so a stuck disk or a pipe without a reader loses events and delays nobody.
 */
final class TraceOutput {
    private static final Logger LOG = LoggerFactory.getLogger(TraceOutput.class);
    private static final int QUEUED_BYTES = 1 << 20;
    private static final Duration LAST_EVENTS = Duration.ofSeconds(2);

    private final Path path;
    private final long maxBytes;
    private final LineSink sink;
    private long offered;
    private boolean ended;
    private volatile @Nullable OutputStream file;
    private volatile @Nullable Object fileKey;
    private volatile boolean broken;

    TraceOutput(Path path, long maxBytes) {
        this.path = path;
        this.maxBytes = maxBytes;
        sink = new LineSink(
                "trace-file",
                new OpenedLate(),
                QUEUED_BYTES,
                lost -> LOG.warn("{} events were lost, because the trace {} did not take them", lost, path));
    }

    /** Never waits. */
    synchronized void add(String event) {
        if (ended || broken) {
            return;
        }
        String text = (offered == 0 ? "[\n" : ",\n") + event;
        offered += Utf8.encodedLength(text);
        if (offered > maxBytes) {
            // The caller must not wait for the log either.
            Thread.startVirtualThread(
                    () -> LOG.warn("the trace {} ends here: it has reached its limit of {} bytes", path, maxBytes));
            end();
        } else {
            sink.offer(text);
        }
    }

    private synchronized void end() {
        if (!ended) {
            ended = true;
            sink.offer("\n]\n");
        }
    }

    long lostEvents() {
        return sink.lostLines();
    }

    /** False once the file has been moved or deleted, or could not be written. It may wait for the disk. */
    boolean isInPlace() {
        try {
            return !broken && (fileKey == null || Objects.equals(fileKey, currentKey()));
        } catch (IOException _) {
            return false;
        }
    }

    private Object currentKey() throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    /** Waits a moment at most. */
    void finish() {
        end();
        sink.flush(LAST_EVENTS);
        sink.close();
        broken = true;
        // Closing can wait for the disk too.
        Thread.ofPlatform().name("trace-close").daemon().start(() -> {
            try (OutputStream _ = file) {
                // Only closed.
            } catch (IOException e) {
                LOG.warn("cannot finish the trace: {}", IoText.describe(e));
            }
        });
    }

    private final class OpenedLate extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (broken) {
                throw new IOException("the trace has ended");
            }
            try {
                OutputStream out = file;
                if (out == null) {
                    out = Files.newOutputStream(path);
                    file = out;
                    fileKey = currentKey();
                }
                out.write(bytes, offset, length);
                if (broken) {
                    // The trace was finished while the file was being opened.
                    out.close();
                }
            } catch (IOException e) {
                broken = true;
                LOG.error("cannot write logging.trace_file {} until a reload: {}", path, IoText.reason(e));
                throw e;
            }
        }
    }
}
