package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Snapshot.CardState;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Describes the scheduler's state, and changes nothing but its own note of when each problem began.
 *
 * @param onsets those times by title
 */
record StatusReport(
        Context context,
        WorkQueue queue,
        Circuits circuits,
        List<ScheduledCard> cards,
        Statistics statistics,
        Lifecycle lifecycle,
        Map<String, Long> onsets) {
    Snapshot snapshot(Readings readings) {
        List<Job> jobs = queue.jobs().stream().filter(Job::counted).toList();
        List<Snapshot.JobStatus> jobStatus = jobs();
        Map<CircuitId, CircuitFault> faults = faults(readings.files());
        Health health = health(readings, faults);
        List<Snapshot.CardStatus> cardStatus = cards(readings);
        List<Problem> problems =
                new ArrayList<>(dated(Problems.of(readings, health, context.pause, cardStatus, faults), readings));
        problems.addAll(new JobProblems(context, readings).of(jobStatus, statistics.failures));
        problems.sort(Comparator.comparing(Problem::severity));
        return new Snapshot(
                lifecycle.phase(),
                health,
                List.copyOf(problems),
                context.since(0),
                memory(),
                cardStatus,
                circuits.keys().stream()
                        .filter(key -> key.onCard() && !key.onTrial())
                        .map(key -> key(key, jobs, readings))
                        .toList(),
                counts(jobs),
                jobStatus,
                unavailable(faults),
                readings.passedOver(),
                context.pause,
                statistics.sealed());
    }

    Health health(Readings readings) {
        return health(readings, faults(readings.files()));
    }

    private Health health(Readings readings, Map<CircuitId, CircuitFault> faults) {
        return new HealthReport(context, circuits, cards, lifecycle.phase(), readings, unavailable(faults)).health();
    }

    List<Snapshot.JobStatus> jobs() {
        return new JobReport(context, circuits, cards, statistics)
                .describe(queue.jobs().stream().filter(Job::counted).toList());
    }

    /** All but those of jobs. */
    List<Problem> standingProblems(Readings readings) {
        Map<CircuitId, CircuitFault> faults = faults(readings.files());
        return dated(Problems.of(readings, health(readings, faults), context.pause, cards(readings), faults), readings);
    }

    /** A problem that does not know when it began is dated from when it was first listed. */
    private List<Problem> dated(List<Problem> found, Readings readings) {
        onsets.keySet().retainAll(found.stream().map(Problem::title).toList());
        return found.stream()
                .map(problem -> problem.since() != null
                        ? problem
                        : problem.dated(readings.instant(onsets.computeIfAbsent(problem.title(), _ -> context.now))))
                .toList();
    }

    private List<Snapshot.CardStatus> cards(Readings readings) {
        return cards.stream().map(card -> card(card, readings)).toList();
    }

    private Map<CircuitId, CircuitFault> faults(Availability files) {
        Map<CircuitId, CircuitFault> faults = new LinkedHashMap<>();
        files.watched().forEach(circuits::of);
        circuits.all().forEach(circuit -> circuit.fault(files).ifPresent(fault -> faults.put(circuit.id, fault)));
        return faults;
    }

    private static Map<CircuitId, String> unavailable(Map<CircuitId, CircuitFault> faults) {
        Map<CircuitId, String> reasons = new LinkedHashMap<>();
        faults.forEach((circuit, fault) -> {
            if (!fault.serving()) {
                reasons.put(circuit, fault.failure().message());
            }
        });
        return Collections.unmodifiableMap(reasons);
    }

    private Snapshot.Memory memory() {
        return new Snapshot.Memory(
                context.config.memoryBudget(),
                context.config.get(Setting.BUDGET_SOURCE),
                context.config.reservedBytes(),
                queue.jobs().stream().mapToLong(job -> job.queuedBytes).sum(),
                circuits.all().stream().mapToLong(CircuitState::poolBytes).sum(),
                circuits.all().stream()
                        .mapToLong(circuit -> circuit.requiredHostBytes() + circuit.pinnedBytes())
                        .sum());
    }

    private Snapshot.CardStatus card(ScheduledCard card, Readings readings) {
        Pass pass = card.urgent.pass != null ? card.urgent.pass : card.bulk.pass;
        return new Snapshot.CardStatus(
                card.index,
                card.id,
                readings.devices().get(card.index),
                state(card),
                card.loss == null ? null : card.loss.reason(),
                card.loss == null ? null : card.loss.remedy(),
                card.kinds,
                pass == null ? null : current(pass),
                Collections.unmodifiableMap(new TreeMap<>(card.stageNanos)),
                card.faults,
                circuits.shortage(card));
    }

    private CardState state(ScheduledCard card) {
        if (card.disabled()) {
            return CardState.OUT;
        }
        if (!card.tested) {
            return CardState.STARTING;
        }
        if (card.lanes.stream().anyMatch(track -> track.pass != null)) {
            return CardState.PROVING;
        }
        return circuits.keysOn(card).anyMatch(key -> key.state() == Key.State.LOADING)
                ? CardState.LOADING
                : CardState.IDLE;
    }

    private Snapshot.Current current(Pass pass) {
        Partition first = pass.members.getFirst();
        return new Snapshot.Current(first.job.name, first.job.kind, first.index, context.since(pass.startedAt));
    }

    private Snapshot.KeyStatus key(Key key, List<Job> jobs, Readings readings) {
        boolean loaded = key.state() == Key.State.READY;
        return new Snapshot.KeyStatus(
                key.circuit.id,
                key.card.index,
                loaded,
                key.format,
                loaded ? 1 : readings.loadProgress().getOrDefault(key.id, 0.0),
                key.placed,
                (int) jobs.stream()
                        .filter(job -> job.circuit == key.circuit && job.started())
                        .count(),
                key.inUse() ? Duration.ZERO : context.since(key.lastUsed),
                !key.circuit.policy.urgent() && !queue.hasWorkFor(key.circuit));
    }

    private Map<ProofKind, Snapshot.Counts> counts(List<Job> jobs) {
        Map<ProofKind, Snapshot.Counts> counts = new EnumMap<>(ProofKind.class);
        for (ProofKind kind : ProofKind.values()) {
            List<Job> ofKind = jobs.stream().filter(job -> job.kind == kind).toList();
            int running = (int) ofKind.stream().filter(Job::started).count();
            Statistics.Totals totals = statistics.of(kind);
            counts.put(
                    kind,
                    new Snapshot.Counts(
                            ofKind.size() - running,
                            running,
                            totals.completed,
                            totals.failed,
                            totals.cancelled,
                            totals.refused,
                            totals.joined,
                            totals.retries));
        }
        return Collections.unmodifiableMap(counts);
    }
}
