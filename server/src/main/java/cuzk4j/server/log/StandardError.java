package cuzk4j.server.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a stuck journal from stopping the process. While this is open, nothing that is written to {@link System#err},
 * the log included, ever waits.
 */
public final class StandardError implements AutoCloseable {
    private static final int CAPACITY = 1 << 20;
    private static final Duration LAST_LINES = Duration.ofSeconds(2);

    private static volatile @Nullable StandardError current;

    private final PrintStream original = System.err;
    private final LineSink sink = new LineSink("standard-error", original, CAPACITY, StandardError::reportLoss);

    private StandardError() {}

    /** Call before anything keeps a reference to {@link System#err}. */
    public static StandardError detach() {
        StandardError detached = new StandardError();
        System.setErr(new PrintStream(detached.new WholeLines(), true, UTF_8));
        current = detached;
        return detached;
    }

    public static long lostLines() {
        StandardError detached = current;
        return detached == null ? 0 : detached.sink.lostLines();
    }

    /** Gives the waiting lines a moment, and returns whether they were written. */
    public boolean flush() {
        return sink.flush(LAST_LINES);
    }

    @Override
    public void close() {
        System.setErr(original);
        current = null;
        sink.close();
    }

    private static void reportLoss(long lines) {
        Logging.unfiltered().warn("{} lines were lost, because standard error did not take them", lines);
    }

    /** A line that is written in pieces is kept or lost as one. The print stream around it locks and flushes it. */
    private final class WholeLines extends ByteArrayOutputStream {
        @Override
        public void flush() {
            if (count > 0 && buf[count - 1] == '\n') {
                sink.offer(toByteArray());
                reset();
            }
        }
    }
}
