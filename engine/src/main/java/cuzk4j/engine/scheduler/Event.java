package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.backend.Footprint;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What happened outside the scheduler, mostly in answer to a {@link Command}. An event about a job that has ended, or
 * from a disabled card, is harmless.
 */
public sealed interface Event {
    /** Time has passed. */
    record Tick() implements Event {}

    /** The caller with this ticket no longer waits. */
    record Left(long ticket) implements Event {}

    /** A request ended before it could be submitted. */
    record NotAccepted(String id, JobLabel label, ProofKind kind, Failure failure) implements Event {}

    /** The engine has warmed and preloaded all that it should. */
    record Warmed() implements Event {}

    record Drain() implements Event {}

    record Stop() implements Event {}

    /** The card is open and has passed its known-answer test. */
    record CardReady(int card) implements Event {}

    /** True when a step has taken far too long, though less than the stall timeout. False when it has returned after all. */
    record CardUnresponsive(int card, boolean unresponsive) implements Event {}

    /** The card cannot be opened or tested until other programs give memory back. It goes on trying. */
    record CardOutOfMemory(int card, String reason) implements Event {}

    /** The remedy is null unless this failure has one of its own. */
    record CardLost(int card, String reason, @Nullable String remedy) implements Event {
        public CardLost(int card, String reason) {
            this(card, reason, null);
        }

        /** For a message that has no other place for the remedy. */
        String reasonAndRemedy() {
            return reason + (remedy == null ? "" : ". " + remedy);
        }
    }

    /** A disabled card has dropped its tasks, and reads no witness buffer any more. */
    record CardQuiesced(int card) implements Event {}

    record CardEnabled(int card) implements Event {}

    /** The settings have been reloaded. */
    record Reconfigured(EngineConfig config) implements Event {}

    record Decoded(long job, CircuitId circuit, int partitions, long heapBytes) implements Event {}

    record Checked(long job, long nanos) implements Event {}

    record DecodeFailed(long job, Failure failure) implements Event {}

    record Compiled(CircuitId circuit, long witnessBytes) implements Event {}

    record CompileFailed(CircuitId circuit, Failure failure) implements Event {}

    record Allocated(long buffer) implements Event {}

    record AllocationFailed(long buffer, Failure failure) implements Event {}

    record Freed(long buffer) implements Event {}

    /** Enough of a witness is written for a sums pass to begin. Only kinds that start early report it. */
    record WitnessUnderWay(long buffer) implements Event {}

    record WitnessMade(long buffer, long nanos) implements Event {}

    record WitnessFailed(long buffer, Failure failure) implements Event {}

    /**
     * The back end has room for a key, and has begun to load it.
     *
     * @param footprint what the key cannot do without; bases that it counts as in the file may move to other tiers
     */
    record Loading(long key, Footprint footprint, KeyFormat format) implements Event {}

    /**
     * The card has too little memory for a key, for now.
     *
     * @param fitsAlone whether it fits without the other keys of the bulk lane; if not, other processes hold the memory
     */
    record NoRoom(long key, Failure failure, boolean fitsAlone) implements Event {}

    /** The key needs more host memory than its {@link Command.Load} allowed. */
    record NeedsHostMemory(long key, long bytes) implements Event {}

    record Loaded(long key, Footprint footprint, int maxGroup, boolean followsWitness) implements Event {}

    /** A loaded key's bases have moved. */
    record Placed(long key, Footprint footprint, int maxGroup) implements Event {}

    /** The circuit's files or settings have changed, so that a new load would get other bases. */
    record FilesChanged(CircuitId circuit) implements Event {}

    /** A load failed, or a loaded key could not move its bases. */
    record KeyFailed(long key, Failure failure) implements Event {}

    record Unloaded(long key) implements Event {}

    record PassEnded(long pass, Map<String, Long> stageNanos) implements Event {}

    /** The cause is {@code INPUT} if the witness broke a constraint, and the host has confirmed that. */
    record PassFailed(long pass, Failure failure) implements Event {}

    /** The wrong cards are those whose earlier answers for this partition differ from the verified ones. */
    record Verified(long job, int partition, byte[] proof, long nanos, Set<Integer> wrongCards) implements Event {}

    record VerifyFailed(long job, int partition, Failure failure) implements Event {}

    /** The detail names the file and what was found. */
    record Diagnosed(CircuitId circuit, Verdict verdict, String detail) implements Event {}

    /** What the whole-file digest says of a circuit's parameters. */
    enum Verdict {
        INTACT,
        DAMAGED,
        /** There is no published digest to compare with. */
        UNKNOWN,
        /** The host could not open the file, for no fault of the file. */
        NOT_CHECKED
    }
}
