package cuzk4j.server.monitor;

import cuzk.control.v1.ConfigReport;
import cuzk4j.engine.model.Health;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What can be wrong with the daemon around its engine. Nothing is, until the gRPC server is there to be asked. */
final class ServerState {
    private volatile Supplier<Optional<String>> socketProblem = Optional::empty;
    private volatile Supplier<ConfigReport> config = ConfigReport::getDefaultInstance;

    void follow(Supplier<Optional<String>> socketProblem, Supplier<ConfigReport> config) {
        this.socketProblem = socketProblem;
        this.config = config;
    }

    Condition condition(Health engine) {
        Condition condition = Condition.of(engine);
        return condition.proves() && socketProblem.get().isPresent() ? Condition.UNAVAILABLE : condition;
    }

    List<Problem> problems() {
        List<Problem> found = new ArrayList<>();
        socketProblem.get().ifPresent(reason -> found.add(new Problem(true, "No caller can connect", reason, "")));
        ConfigReport report = config.get();
        if (report.getMissing()) {
            found.add(new Problem(
                    false,
                    "The configuration file is missing",
                    report.getPath() + " does not exist.",
                    "The defaults are in use."));
        }
        if (!report.getReloadProblem().isEmpty()) {
            found.add(new Problem(
                    false,
                    "The last reload changed nothing",
                    report.getReloadProblem(),
                    "Mend the file, and run cuzk4j reload."));
        }
        if (report.getNeedsRestartCount() > 0) {
            found.add(new Problem(
                    false, "Changed keys wait for a restart", String.join(", ", report.getNeedsRestartList()), ""));
        }
        return found;
    }
}
