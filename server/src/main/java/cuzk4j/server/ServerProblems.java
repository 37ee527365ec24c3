package cuzk4j.server;

import cuzk.control.v1.ConfigReport;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Problem.Severity;
import cuzk4j.server.log.StandardError;
import cuzk4j.server.service.Reloader;
import cuzk4j.server.socket.Acceptor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What can be wrong with the daemon around its engine: the socket, the configuration and the log. */
final class ServerProblems implements Supplier<List<Problem>> {
    private static final Duration LOSS_SHOWN = Duration.ofMinutes(30);

    private final Acceptor acceptor;
    private final Reloader reloader;
    private long lostBefore;
    private long lastLossAt;

    ServerProblems(Acceptor acceptor, Reloader reloader) {
        this.acceptor = acceptor;
        this.reloader = reloader;
    }

    @Override
    public synchronized List<Problem> get() {
        List<Problem> found = new ArrayList<>();
        acceptor.problem()
                .ifPresent(reason -> found.add(new Problem(
                        Severity.BLOCKING, "No caller can connect", reason, "Clear the socket's path, or restart.")));
        ConfigReport config = reloader.report();
        if (config.getMissing()) {
            found.add(new Problem(
                    Severity.WARNING,
                    "The configuration file is missing",
                    config.getPath() + " does not exist, so the defaults are in use.",
                    "Correct --config or write the file, and restart the daemon."));
        }
        if (!config.getReloadProblem().isEmpty()) {
            found.add(new Problem(
                    Severity.CRITICAL,
                    "The last reload changed nothing",
                    config.getReloadProblem(),
                    "The daemon would not start again. Correct the file, and run: cuzk4j reload"));
        }
        if (config.getNeedsRestartCount() > 0) {
            found.add(new Problem(
                    Severity.WARNING,
                    "Changed keys wait for a restart",
                    String.join(", ", config.getNeedsRestartList()),
                    "Restart the daemon, away from a WindowPoSt deadline."));
        }
        if (hasLostLinesLately()) {
            found.add(new Problem(
                    Severity.WARNING,
                    "Log lines were lost",
                    lostBefore + " lines were dropped, since standard error did not take them.",
                    "See that the journal, or whatever reads the log, keeps up."));
        }
        return found;
    }

    private boolean hasLostLinesLately() {
        long lost = StandardError.lostLines();
        if (lost > lostBefore) {
            lostBefore = lost;
            lastLossAt = System.nanoTime();
        }
        return lost > 0 && System.nanoTime() - lastLossAt < LOSS_SHOWN.toNanos();
    }
}
