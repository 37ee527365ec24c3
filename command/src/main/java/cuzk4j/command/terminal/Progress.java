package cuzk4j.command.terminal;

import cuzk4j.support.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Shows that long work is alive: one line that is rewritten on a terminal, and a line now and then in a log. Work
 * that ends quickly prints nothing.
 */
public final class Progress implements AutoCloseable {
    private static final Duration TERMINAL_PERIOD = Duration.ofMillis(500);
    private static final Duration LOG_PERIOD = Duration.ofSeconds(10);
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintWriter err;
    private final String title;
    private final boolean terminal = isErrorATerminal();
    private final long start = System.nanoTime();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("progress").daemon().factory());
    private volatile Supplier<String> detail = () -> "";
    private boolean shown;

    private Progress(PrintWriter err, String title) {
        this.err = err;
        this.title = title;
    }

    /** {@link System#console} would tell of standard input and output instead. */
    private static boolean isErrorATerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException _) {
            return false;
        }
    }

    public static Progress start(PrintWriter err, String title) {
        Progress progress = new Progress(err, title);
        long period = (progress.terminal ? TERMINAL_PERIOD : LOG_PERIOD).toMillis();
        var _ = progress.timer.scheduleAtFixedRate(progress::show, period, period, TimeUnit.MILLISECONDS);
        return progress;
    }

    /** Asks {@code detail}, on another thread, for the text beside the title. */
    public Progress following(Supplier<String> detail) {
        this.detail = detail;
        return this;
    }

    /** Shows how much is done, from 0 to 1. */
    public void fraction(double done) {
        detail = () -> Units.percent(done);
    }

    private void show() {
        String state = detail.get();
        String line = "%s%s (%d s)".formatted(title, state.isEmpty() ? "" : ": " + state, (long) seconds());
        // The cursor goes back to the start, so that a log line overwrites this one.
        err.print(terminal ? ERASE_LINE + line + "\r" : line + "\n");
        err.flush();
        shown = true;
    }

    /** The time since the start. */
    public double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    @Override
    public void close() {
        timer.close();
        if (shown && terminal) {
            err.print(ERASE_LINE);
            err.flush();
        }
    }
}
