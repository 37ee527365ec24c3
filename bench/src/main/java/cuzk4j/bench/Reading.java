package cuzk4j.bench;

import cuzk.control.v1.CardReport;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.KeyPlacement;
import cuzk.control.v1.KindReport;
import cuzk.control.v1.ProcessReport;
import cuzk.trace.v1.GetTraceRequest;
import cuzk4j.bench.report.Figure;
import cuzk4j.client.DaemonException;
import cuzk4j.command.session.Session;
import cuzk4j.filecoin.model.CircuitId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * A daemon's status, as figures. It gives none from cuzk, which has no such status, or through a balancer.
 *
 * @param time the {@link System#nanoTime} at which it was asked for
 */
record Reading(DaemonStatus status, long time) {
    static Reading of(Session session) {
        long asked = System.nanoTime();
        Optional<DaemonStatus> status = DaemonException.ifOffered(() -> {
            // A balancer refuses this call. It would pass the next one to any of its daemons.
            var _ = session.client().trace(GetTraceRequest.getDefaultInstance());
            return session.client().daemonStatus();
        });
        return new Reading(status.orElse(DaemonStatus.getDefaultInstance()), asked);
    }

    boolean isStarting() {
        return status.getPhase() == DaemonStatus.Phase.STARTING;
    }

    /** The mean over the cards. */
    double busyNanosSince(Reading earlier) {
        return 1e9 * (busySeconds() - earlier.busySeconds()) / Math.max(1, status.getCardsCount());
    }

    private double busySeconds() {
        return status.getCardsList().stream()
                .mapToDouble(CardReport::getBusySeconds)
                .sum();
    }

    /** Counts that a sound daemon leaves at zero. */
    List<Figure> troubleSince(Reading earlier) {
        return ifKnown(
                Figure.count("retries", retries() - earlier.retries()),
                Figure.count("card faults", faults() - earlier.faults()));
    }

    long faults() {
        return overCards(CardReport::getFaults);
    }

    long retries() {
        return status.getKindsList().stream().mapToLong(KindReport::getRetries).sum();
    }

    /** The cards share one copy on the host, and one file. */
    List<Figure> placement(CircuitId id) {
        List<KeyPlacement> keys = keys(id);
        return ifKnown(
                Figure.bytes(
                        "bases on the cards",
                        keys.stream().mapToLong(KeyPlacement::getCardBytes).sum()),
                Figure.bytes("bases on the host", most(keys, KeyPlacement::getHostBytes)),
                Figure.bytes("bases in the file", most(keys, KeyPlacement::getFileBytes)),
                Figure.bytes("card memory", overCards(CardReport::getOursBytes)));
    }

    /** Notes on the circuit's key, if one is loaded. A plain key has no format. */
    Map<String, String> keyNotes(CircuitId id) {
        Map<String, String> notes = new LinkedHashMap<>();
        keys(id).stream().findFirst().ifPresent(key -> {
            notes.put("key", key.getPrepared() ? "prepared" : "plain");
            if (key.getFormat() > 0) {
                notes.put("key format", Integer.toString(key.getFormat()));
            }
        });
        return notes;
    }

    /** What a leak would raise. */
    List<Figure> levels(String when) {
        return ifKnown(
                Figure.bytes("card memory, " + when, overCards(CardReport::getOursBytes)),
                Figure.bytes("free card memory, " + when, overCards(CardReport::getFreeBytes)),
                Figure.bytes(
                        "charged to the budget, " + when, status.getMemory().getUsedBytes()),
                Figure.bytes("resident memory, " + when, status.getProcess().getResidentBytes()),
                Figure.count("threads, " + when, status.getProcess().getThreads()));
    }

    /** How much of the host the daemon may use. */
    List<Figure> limits() {
        return ifKnown(
                Figure.bytes(
                        "host memory, or its cgroup's limit", status.getMemory().getLimitBytes()),
                Figure.bytes("memory budget", status.getMemory().getBudgetBytes()));
    }

    Optional<ProcessReport> process() {
        return Optional.of(status.getProcess()).filter(_ -> status.hasProcess());
    }

    private List<KeyPlacement> keys(CircuitId id) {
        return status.getCircuitsList().stream()
                .filter(circuit -> circuit.getId().equals(id.toString()))
                .flatMap(circuit -> circuit.getPlacementsList().stream())
                .toList();
    }

    private static long most(List<KeyPlacement> keys, ToLongFunction<KeyPlacement> bytes) {
        return keys.stream().mapToLong(bytes).max().orElse(0);
    }

    private long overCards(ToLongFunction<CardReport> count) {
        return status.getCardsList().stream().mapToLong(count).sum();
    }

    private List<Figure> ifKnown(Figure... figures) {
        return status.getPhase() == DaemonStatus.Phase.PHASE_UNSPECIFIED ? List.of() : List.of(figures);
    }
}
