package cuzk4j.bench.rig;

import java.util.Optional;

/** The processes that run for the length of one {@code bench} command. */
public record Rig(Optional<NeighbourProcess> neighbour, Optional<ServedDaemon> served) implements AutoCloseable {
    /** Fails if the daemon ended by itself. */
    @Override
    public void close() {
        try {
            served.ifPresent(ServedDaemon::close);
        } finally {
            neighbour.ifPresent(NeighbourProcess::close);
        }
    }
}
