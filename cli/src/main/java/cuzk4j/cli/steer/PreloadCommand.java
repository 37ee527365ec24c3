package cuzk4j.cli.steer;

import cuzk.v1.PreloadSrsResponse;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.support.Units;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "preload", description = "Make a daemon load a circuit's parameters, and wait until it has.")
public final class PreloadCommand extends SteeringCommand {
    @Parameters(
            paramLabel = "ID",
            arity = "0..*",
            completionCandidates = CircuitIds.class,
            description = "Such as porep-32g.")
    private List<CircuitId> ids = List.of();

    /** cuzk-bench names the circuit with -c, which for us is the configuration. */
    @Override
    void checkUsage() {
        require(!ids.isEmpty(), "name the circuit without an option, as in: cuzk4j preload porep-32g");
    }

    @Override
    void run(DaemonClient daemon) {
        for (CircuitId id : ids) {
            PreloadSrsResponse load = showing("loading " + id, () -> daemon.preload(id.toString()));
            out().println(
                            load.getAlreadyLoaded()
                                    ? id + " was loaded already"
                                    : id + " is loaded, after " + Units.seconds(load.getLoadTimeMs() / 1e3));
        }
    }
}
