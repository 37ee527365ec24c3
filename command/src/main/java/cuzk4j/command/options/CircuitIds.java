package cuzk4j.command.options;

import cuzk4j.filecoin.model.CircuitId;
import java.util.Iterator;

/** The names of all circuits, for shell completion. */
public final class CircuitIds implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return CircuitId.all().stream().map(CircuitId::toString).iterator();
    }
}
