package cuzk4j.engine.params;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.scheduler.Availability;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.groth16.OutOfDescriptorsException;
import cuzk4j.groth16.ParameterException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which circuits lack usable parameters, and notices when files arrive or change. It watches all kinds of each
 * sector size that has any file, is to be preloaded or has been loaded. If there is no such size, it keeps to the last
 * ones that it knew, and at first to 32 GiB.
 */
public final class ParameterWatch implements EngineListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ParameterWatch.class);

    /** A file that could not be read may be readable a little later, with no other change. */
    private static final int SCANS_BETWEEN_RETRIES = 30;

    /**
     * What a scan found.
     *
     * @param arrived the circuits that have become usable
     * @param outdated those whose next load would get other bases than their last one did
     */
    public record Changes(List<CircuitId> arrived, List<CircuitId> outdated) {}

    /** A circuit's files as they were when last read, with either a problem or a choice. */
    private record Inspection(List<Object> state, @Nullable String problem, Parameters.@Nullable Choice choice) {}

    private final Parameters parameters;
    private final List<CircuitId> served;
    private final Supplier<List<CircuitId>> preload;
    private final Hasher hasher;

    /** Files are read again when they change, or a job finds fault with them. */
    private final Map<CircuitId, Inspection> inspections = new ConcurrentHashMap<>();

    private final Set<CircuitId> usable = new HashSet<>();
    private final Set<SectorSize> loadedSizes = EnumSet.noneOf(SectorSize.class);
    private final Map<CircuitId, Long> fileBytes = new HashMap<>();
    private long scans;
    private volatile Availability availability = Availability.UNKNOWN;

    /** Why no file at all can be opened; null if that is not so. */
    private volatile @Nullable String hostProblem;

    public ParameterWatch(Parameters parameters, List<CircuitId> served, Supplier<List<CircuitId>> preload) {
        this.parameters = parameters;
        this.served = served;
        this.preload = preload;
        this.hasher = new Hasher(parameters);
    }

    /** Reads no file. */
    public Availability availability() {
        return availability;
    }

    /** What keeps it from looking at any file. */
    public List<Problem> problems() {
        String reason = hostProblem;
        return reason == null
                ? List.of()
                : List.of(new Problem(
                        Problem.Severity.BLOCKING,
                        "No file descriptors are left",
                        reason,
                        "See what /proc/PID/fd holds. Close those connections, or raise the limit (LimitNOFILE)."));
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
        inspections.remove(circuit);
    }

    /** Has the next scan look at all files again, and gives prepared keys that failed another chance. */
    public void resetFaults() {
        parameters.resetFaults();
        hasher.forget();
        inspections.clear();
    }

    public boolean covers(CircuitId circuit) {
        return served.contains(circuit);
    }

    /** Logs what has changed since the last scan. With {@code hash}, new files are checked in the background. */
    public synchronized Changes scan(boolean hash) {
        try {
            OutOfDescriptorsException.probe().ifPresent(exhausted -> {
                throw exhausted;
            });
            return inspectAll(hash);
        } catch (OutOfDescriptorsException e) {
            if (hostProblem == null) {
                LOG.error("{}", e.getMessage());
            }
            hostProblem = e.getMessage();
            // Afterwards every circuit counts as arrived, so that what has failed meanwhile is tried at once.
            usable.clear();
            return new Changes(List.of(), List.of());
        }
    }

    private Changes inspectAll(boolean hash) {
        Map<CircuitId, String> before = availability.problems();
        Map<CircuitId, String> problems = new LinkedHashMap<>();
        Map<CircuitId, String> damaged = new LinkedHashMap<>();
        List<CircuitId> arrived = new ArrayList<>();
        List<CircuitId> watched = watched();
        usable.retainAll(watched);
        if (++scans % SCANS_BETWEEN_RETRIES == 0) {
            inspections.values().removeIf(inspection -> inspection.problem != null);
        }
        for (CircuitId circuit : watched) {
            Inspection inspection = inspect(circuit);
            if (inspection.choice == null) {
                problems.put(circuit, requireNonNull(inspection.problem));
                usable.remove(circuit);
                if (!before.containsKey(circuit)) {
                    LOG.warn("cannot serve {} ({}): {}", circuit.kind().displayName(), circuit, inspection.problem);
                }
                continue;
            }
            if (usable.add(circuit)) {
                arrived.add(circuit);
                if (before.containsKey(circuit)) {
                    LOG.info("the parameters for {} have arrived", circuit);
                }
            }
            if (hash) {
                hasher.check(circuit, inspection.choice);
            }
            hasher.damage(inspection.choice).ifPresent(message -> damaged.put(circuit, message));
        }
        Map<CircuitId, String> remedies = new HashMap<>();
        Stream.concat(problems.keySet().stream(), damaged.keySet().stream())
                .forEach(circuit -> remedies.put(circuit, parameters.remedy(circuit)));
        availability = new Availability(watched, problems, damaged, remedies);
        hostProblem = null;
        return new Changes(
                arrived,
                parameters.openedCircuits().stream().filter(this::outdated).toList());
    }

    @Override
    public void close() {
        hasher.close();
    }

    private boolean outdated(CircuitId circuit) {
        Parameters.Choice choice = inspect(circuit).choice;
        if (choice != null && parameters.differs(circuit, choice)) {
            // The last inspection may have met a read error that the load did not.
            suspect(circuit);
            choice = inspect(circuit).choice;
        }
        boolean outdated = choice != null && parameters.takeChange(circuit, choice);
        if (outdated) {
            String form = requireNonNull(choice).prepared() ? "prepared" : "plain";
            LOG.info(
                    "the parameters of {} have changed: its new {} key takes over once it has proved a sample",
                    circuit,
                    form);
        }
        return outdated;
    }

    private Inspection inspect(CircuitId circuit) {
        List<Stamp> stamps = parameters.stamps(circuit);
        long bytes = stamps.stream().mapToLong(Stamp::bytes).sum();
        Long before = fileBytes.put(circuit, bytes);
        if (before != null && bytes > before) {
            parameters.growing(circuit);
        }
        List<Object> state = List.of(stamps, parameters.preparedState(circuit));
        Inspection inspection = inspections.get(circuit);
        if (inspection == null || !inspection.state.equals(state)) {
            try {
                parameters.requireUsable(circuit);
                inspection = new Inspection(state, null, parameters.choose(circuit));
            } catch (ParameterException e) {
                inspection = new Inspection(state, String.valueOf(e.getMessage()), null);
            }
            inspections.put(circuit, inspection);
        }
        return inspection;
    }

    private List<CircuitId> watched() {
        parameters.openedCircuits().forEach(circuit -> loadedSizes.add(circuit.size()));
        Set<SectorSize> sizes = served.stream()
                .filter(circuit -> preload.get().contains(circuit)
                        || (loadedSizes.contains(circuit.size())
                                && !parameters.store().isSeeded())
                        || !parameters.stamps(circuit).isEmpty())
                .map(CircuitId::size)
                .collect(toSet());
        if (sizes.isEmpty() && !availability.watched().isEmpty()) {
            return availability.watched();
        }
        Set<SectorSize> chosen = sizes.isEmpty() && !parameters.store().isSeeded() ? Set.of(SectorSize.GIB_32) : sizes;
        return served.stream()
                .filter(circuit -> chosen.contains(circuit.size()))
                .toList();
    }
}
