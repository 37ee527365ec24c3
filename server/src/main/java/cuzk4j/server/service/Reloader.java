package cuzk4j.server.service;

import cuzk.control.v1.ConfigReport;
import cuzk.control.v1.ReloadResponse;
import cuzk4j.server.config.Config;
import cuzk4j.server.config.ConfigException;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the configuration that is in force, and replaces it with what its file says. */
public final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    /** Puts a configuration into force, and changes nothing if it throws. */
    public interface Target {
        void apply(Config config) throws IOException;
    }

    private record State(Config config, List<String> needsRestart, String problem) {}

    private final Runnable reopen;
    private final Target target;
    private volatile State state;

    /**
     * Starts from the configuration that the daemon was started with.
     *
     * @param reopen opens the files that the daemon writes anew, which even a bad configuration does not prevent
     */
    public Reloader(Config config, Runnable reopen, Target target) {
        this.reopen = reopen;
        this.target = target;
        state = new State(config, List.of(), "");
    }

    public Config config() {
        return state.config();
    }

    /**
     * Logs the outcome too.
     *
     * @throws io.grpc.StatusRuntimeException if the configuration is bad
     */
    public synchronized ReloadResponse reload() {
        reopen.run();
        try {
            Config.Reloaded next = config().reload();
            target.apply(next.config());
            state = new State(next.config(), next.needsRestart(), "");
            return announce(next);
        } catch (ConfigException | IOException e) {
            state = new State(config(), state.needsRestart(), String.valueOf(e.getMessage()));
            state.problem().lines().forEach(line -> LOG.error("the reload changed nothing: {}", line));
            throw Status.FAILED_PRECONDITION
                    .withDescription("the reload changed nothing: " + state.problem())
                    .asRuntimeException();
        }
    }

    public ConfigReport report() {
        State now = state;
        return ConfigReport.newBuilder()
                .setPath(now.config()
                        .file()
                        .or(now.config()::missingFile)
                        .map(Path::toString)
                        .orElse(""))
                .setMissing(now.config().missingFile().isPresent())
                .addAllWarnings(now.config().warnings())
                .addAllNeedsRestart(now.needsRestart())
                .setReloadProblem(now.problem())
                .build();
    }

    private static ReloadResponse announce(Config.Reloaded next) {
        List<String> warnings = next.config().warnings();
        warnings.forEach(LOG::warn);
        LOG.info(
                "reloaded: {}",
                next.applied().isEmpty() ? "no key took a new value" : "applied " + String.join(", ", next.applied()));
        if (!next.needsRestart().isEmpty()) {
            LOG.warn("only a restart applies {}", String.join(", ", next.needsRestart()));
        }
        return ReloadResponse.newBuilder()
                .setPath(next.config().file().map(Path::toString).orElse(""))
                .addAllApplied(next.applied())
                .addAllNeedsRestart(next.needsRestart())
                .addAllWarnings(warnings)
                .build();
    }
}
