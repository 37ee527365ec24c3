package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Priority;
import cuzk4j.support.Units;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Has requests decoded and checked, within the queue's share of the budget, and their circuits compiled. */
final class Intake {
    /** How often the parameters of a circuit whose jobs are held are looked for. */
    private static final Duration HOLD_PERIOD = Duration.ofSeconds(2);

    private final Context context;
    private final WorkQueue queue;
    private final Circuits circuits;

    /** The decodes in flight, which may outlive their jobs. */
    private final Map<Long, Priority> decoding = new HashMap<>();

    Intake(Context context, WorkQueue queue, Circuits circuits) {
        this.context = context;
        this.queue = queue;
        this.circuits = circuits;
    }

    void advance() {
        startDecodes();
        for (CircuitState circuit : circuits.all()) {
            if (circuit.heldAt != Job.NEVER && queue.entriesFor(circuit).isEmpty()) {
                circuit.heldAt = Job.NEVER;
            }
            boolean due = circuit.heldAt != Job.NEVER && context.elapsed(HOLD_PERIOD, circuit.heldAt);
            if (!queue.hasWorkFor(circuit) && !due) {
                circuit.compiled &= circuit.onCard();
            } else if (!circuit.compiled && !circuit.compiling) {
                circuit.compiling = true;
                context.emit(new Command.Compile(circuit.id));
            }
        }
    }

    void decoded(Event.Decoded event) {
        queue.job(event.job()).ifPresent(job -> {
            CircuitState circuit = circuits.of(event.circuit());
            job.circuit = circuit;
            job.trial = !job.counted()
                    && circuit.succession == CircuitState.Succession.DUE
                    && (circuit.fault == null || circuit.fault.serving());
            job.queuedBytes = event.heapBytes();
            for (int index = 0; index < event.partitions(); index++) {
                job.partitions.add(new Partition(job, index));
            }
        });
    }

    void checked(Event.Checked event) {
        decoding.remove(event.job());
        queue.job(event.job()).ifPresent(job -> {
            job.phase = Job.Phase.CHECKED;
            job.decodeNanos = event.nanos();
        });
    }

    void failed(Event.DecodeFailed event) {
        decoding.remove(event.job());
        queue.job(event.job()).ifPresent(job -> queue.fail(job, event.failure()));
    }

    void compiled(Event.Compiled event) {
        CircuitState circuit = circuits.of(event.circuit());
        circuit.compiling = false;
        circuit.compiled = true;
        circuit.heldAt = Job.NEVER;
        circuit.witnessBytes = event.witnessBytes();
    }

    void failed(Event.CompileFailed event) {
        CircuitState circuit = circuits.of(event.circuit());
        circuit.compiling = false;
        queue.entriesFor(circuit).forEach(entry -> queue.failOrHold(entry, event.failure()));
        if (event.failure().cause() == Failure.Cause.PARAMETERS) {
            circuit.fault = null; // The watch over the files reports this, and sees when it ends.
        }
    }

    /**
     * A decode cannot be interrupted, so each priority gets only half the threads for them. The first job that is not
     * held, and WinningPoSts, which are tiny, are decoded even if the queue's share of the budget is spent.
     */
    private void startDecodes() {
        List<Job> jobs = queue.jobs();
        long queued = jobs.stream().mapToLong(job -> job.queuedBytes).sum();
        int slots = Math.max(1, context.config.threads() / 2);
        Job first = jobs.stream().filter(job -> !context.holds(job)).findFirst().orElse(null);
        Set<Priority> stalledPost = EnumSet.noneOf(Priority.class);
        Set<Priority> stalledSealing = EnumSet.noneOf(Priority.class);
        for (Job job : jobs) {
            Priority priority = job.rank.priority();
            Set<Priority> stalled = job.policy.deadline() ? stalledPost : stalledSealing;
            job.wasHeld |= context.holds(job);
            if (job.phase != Job.Phase.QUEUED
                    || stalled.contains(priority)
                    || Collections.frequency(decoding.values(), priority) >= slots) {
                continue;
            }
            long bytes = job.submission.bytes();
            if (job == first || job.policy.urgent() || queued + bytes <= capacity(job)) {
                queued += bytes;
                decode(job);
            } else if (job.policy.deadline() || job.wasHeld) {
                stalled.add(priority);
            } else {
                String message = "the queue is full: it holds %s of requests, and sealing may use %s"
                        .formatted(Units.exactBytes(queued), Units.exactBytes(capacity(job)));
                queue.fail(job, new Failure(Failure.Cause.OVERLOADED, message));
            }
        }
    }

    private void decode(Job job) {
        job.phase = Job.Phase.DECODING;
        job.queuedBytes = job.submission.bytes();
        decoding.put(job.id, job.rank.priority());
        context.emit(new Command.Decode(job.id, job.rank));
    }

    /** The last quarter is for PoSt alone. */
    private long capacity(Job job) {
        long share = context.config.queueBytes();
        return job.policy.deadline() ? share : share - share / 4;
    }
}
