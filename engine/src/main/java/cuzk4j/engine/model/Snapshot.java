package cuzk4j.engine.model;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.Footprint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The engine's whole state at one instant. Health checks, metrics, the page and the commands only print it.
 *
 * @param problems all that is wrong, the worst first
 * @param kinds one entry for each proof kind
 * @param jobs the unfinished jobs, in the order in which they are served
 * @param unavailable the circuits that cannot be served, each with the reason
 * @param passedOver the circuits whose prepared key is not used because something is wrong with it, each with the reason
 */
public record Snapshot(
        Phase phase,
        Health health,
        List<Problem> problems,
        Duration uptime,
        Memory memory,
        List<CardStatus> cards,
        List<KeyStatus> keys,
        Map<ProofKind, Counts> kinds,
        List<JobStatus> jobs,
        Map<CircuitId, String> unavailable,
        Map<CircuitId, String> passedOver,
        Pause pause,
        Sealed sealed) {

    /** The sealing jobs that were completed in the last 24 hours, or since the start if that is less. */
    public record Sealed(long sectors, Duration within) {}

    public enum Phase {
        STARTING,
        SERVING,
        DRAINING,
        STOPPED
    }

    /**
     * The host memory budget and what is charged to it.
     *
     * @param budgetSource where the budget came from, as a phrase for the operator
     * @param reservedBytes set aside for the runtime and the transport
     * @param queuedBytes the decoded requests of unfinished jobs
     * @param witnessBytes the pool of pinned witness buffers, idle ones included
     * @param parameterBytes bases held in host memory
     */
    public record Memory(
            long budgetBytes,
            String budgetSource,
            long reservedBytes,
            long queuedBytes,
            long witnessBytes,
            long parameterBytes) {
        public long usedBytes() {
            return reservedBytes + queuedBytes + witnessBytes + parameterBytes;
        }

        public long pinnedBytes() {
            return witnessBytes + parameterBytes;
        }
    }

    public enum CardState {
        STARTING,
        IDLE,
        LOADING,
        PROVING,
        OUT
    }

    /**
     * One card, by its place in the configuration.
     *
     * @param device null until the card is open; frozen once it is out
     * @param problem why the card is out
     * @param remedy null unless that problem has one of its own
     * @param current what it is proving; the urgent lane's task if both lanes have one
     * @param stageNanos the card's own time since the start, by the back end's stage names
     * @param faults errors on this card, and wrong answers that are known to be its own
     * @param shortage why work is waiting for memory on this card; null if none is
     */
    public record CardStatus(
            int index,
            CardId id,
            @Nullable BackendInfo device,
            CardState state,
            @Nullable String problem,
            @Nullable String remedy,
            Set<ProofKind> kinds,
            @Nullable Current current,
            Map<String, Long> stageNanos,
            long faults,
            @Nullable String shortage) {}

    /** A task on a card; for a shared pass, its first partition. */
    public record Current(String jobId, ProofKind kind, int partition, Duration elapsed) {}

    /**
     * One circuit's parameters on one card. Cards share the host bytes of a circuit.
     *
     * @param progress of the load, from 0 to 1
     * @param jobs the unfinished jobs that have begun to use this circuit
     */
    public record KeyStatus(
            CircuitId circuit,
            int card,
            boolean loaded,
            KeyFormat format,
            double progress,
            Footprint footprint,
            int jobs,
            Duration idle,
            boolean evictable) {
        public boolean prepared() {
            return format != KeyFormat.PLAIN;
        }
    }

    /**
     * Jobs of one kind. A job is pending until its first witness is begun.
     *
     * @param refused see {@link Outcome#REFUSED}; they are in no other count
     * @param joined requests answered by a running job or a kept result
     * @param retries partitions made again
     */
    public record Counts(
            int pending,
            int running,
            long completed,
            long failed,
            long cancelled,
            long refused,
            long joined,
            long retries) {}

    /** What keeps a job from getting on. */
    public enum Wait {
        /** The host or a card is working on it. */
        NOTHING,
        /** Other jobs are ahead of it. */
        TURN,
        PAUSE,
        /** Its parameters are being loaded. */
        PARAMETERS,
        /** Another program holds the memory that it needs on a card. */
        CARD_MEMORY,
        /** Its circuit has a fault that should pass, such as a file that is still arriving. */
        CIRCUIT,
        /** Its proofs were wrong, and the parameter file is being checked. */
        DIAGNOSIS
    }

    /**
     * An unfinished job. The circuit is null, and there are no partitions, until the request is decoded.
     *
     * @param place in the order in which jobs are served, from 1
     * @param running whether its first witness has been begun
     * @param progress from 0 to 1
     * @param expectedIn the time to its proof, at the pace of earlier jobs; null if that is not known
     */
    public record JobStatus(
            long serial,
            String jobId,
            JobLabel subject,
            ProofKind kind,
            Priority priority,
            int place,
            @Nullable CircuitId circuit,
            boolean running,
            Wait waitingFor,
            double progress,
            Duration age,
            @Nullable Duration expectedIn,
            List<PartitionStatus> partitions) {}

    public enum PartitionState {
        PENDING,
        WITNESS,
        WAITING,
        CARD,
        VERIFYING,
        DONE
    }

    /** The times cover finished work only. */
    public record PartitionStatus(int index, PartitionState state, long witnessNanos, long cardNanos) {}
}
