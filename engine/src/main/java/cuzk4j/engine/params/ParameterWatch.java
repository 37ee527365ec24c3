package cuzk4j.engine.params;

import static java.util.stream.Collectors.toSet;

import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.scheduler.Availability;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SectorSize;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which circuits lack usable parameters, and notices when they arrive. It watches all kinds of each sector size
 * that has any file or is to be preloaded, and 32 GiB if there is no such size.
 */
public final class ParameterWatch implements EngineListener {
    private static final Logger LOG = LoggerFactory.getLogger(ParameterWatch.class);

    private final Parameters parameters;
    private final List<CircuitId> served;
    private final Supplier<List<CircuitId>> preload;

    /** The files as they were when last read. They are read again when they change, or a job finds fault with them. */
    private final Map<CircuitId, List<Parameters.Stamp>> seen = new ConcurrentHashMap<>();

    private final Set<CircuitId> usable = new HashSet<>();
    private volatile Availability availability = Availability.UNKNOWN;

    public ParameterWatch(Parameters parameters, List<CircuitId> served, Supplier<List<CircuitId>> preload) {
        this.parameters = parameters;
        this.served = served;
        this.preload = preload;
    }

    public Availability availability() {
        return availability;
    }

    @Override
    public void jobEnded(JobResult result) {
        Failure failure = result.failure();
        if (failure != null && failure.cause() == Failure.Cause.PARAMETERS && result.circuit() != null) {
            suspect(result.circuit());
        }
    }

    /** Has the next scan look at the circuit's file again. */
    public void suspect(CircuitId circuit) {
        seen.remove(circuit);
    }

    public boolean covers(CircuitId circuit) {
        return served.contains(circuit);
    }

    /** Logs what has changed since the last scan, and returns the circuits that have become usable. */
    public synchronized List<CircuitId> scan() {
        Map<CircuitId, String> problems = availability.problems();
        Map<CircuitId, String> found = new LinkedHashMap<>();
        List<CircuitId> arrived = new ArrayList<>();
        List<CircuitId> watched = watched();
        seen.keySet().retainAll(watched);
        usable.retainAll(watched);
        for (CircuitId circuit : watched) {
            Optional<String> problem = problem(circuit);
            if (problem.isPresent()) {
                found.put(circuit, problem.get());
                usable.remove(circuit);
                if (!problems.containsKey(circuit)) {
                    LOG.warn("cannot serve {} ({}): {}", circuit.kind().displayName(), circuit, problem.get());
                }
            } else if (usable.add(circuit)) {
                arrived.add(circuit);
                if (problems.containsKey(circuit)) {
                    LOG.info("the parameters for {} have arrived", circuit);
                }
            }
        }
        availability = new Availability(watched, Collections.unmodifiableMap(found), Map.of());
        return arrived;
    }

    private Optional<String> problem(CircuitId circuit) {
        List<Parameters.Stamp> stamps = parameters.stamps(circuit);
        return stamps.equals(seen.put(circuit, stamps))
                ? Optional.ofNullable(availability.problems().get(circuit))
                : parameters.problem(circuit);
    }

    private List<CircuitId> watched() {
        Set<SectorSize> sizes = served.stream()
                .filter(circuit -> preload.get().contains(circuit)
                        || !parameters.stamps(circuit).isEmpty())
                .map(CircuitId::size)
                .collect(toSet());
        Set<SectorSize> chosen = sizes.isEmpty() && !parameters.seeded() ? Set.of(SectorSize.GIB_32) : sizes;
        return served.stream()
                .filter(circuit -> chosen.contains(circuit.size()))
                .toList();
    }
}
