package cuzk4j.cli.steer;

import cuzk.v1.EvictSrsResponse;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.support.Units;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "evict", description = "Make a daemon give back the memory of a circuit's parameters.")
public final class EvictCommand extends SteeringCommand {
    @Parameters(
            paramLabel = "ID",
            arity = "1..*",
            completionCandidates = CircuitIds.class,
            description = "Such as porep-32g.")
    private List<CircuitId> ids;

    @Override
    void run(DaemonClient daemon) {
        for (CircuitId id : ids) {
            EvictSrsResponse eviction = showing("evicting " + id, () -> daemon.evict(id.toString()));
            out().println(
                            eviction.getWasLoaded()
                                    ? id + " is evicted, which frees " + Units.bytes(eviction.getFreedBytes())
                                    : id + " was not loaded");
        }
    }
}
