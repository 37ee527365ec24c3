package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Evicted;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Preloaded;
import cuzk4j.engine.model.Rank;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.filecoin.model.CircuitId;
import java.util.List;

/** What the scheduler wants done. Jobs, buffers, keys, passes and tickets are named by numbers that never repeat. */
public sealed interface Command {
    /** Work for the host's threads. */
    sealed interface ForHost extends Command {}

    /** Work for one card's thread, to be taken up in order. */
    sealed interface ForCard extends Command {
        int card();
    }

    /** Messages for callers, listeners and the log. */
    sealed interface Notice extends Command {}

    /** Answer with {@code Decoded} and then {@code Checked}; or, in place of either, {@code DecodeFailed}. */
    record Decode(long job, Rank rank) implements ForHost {}

    /** Look for the parameters and compile the circuit: {@code Compiled} or {@code CompileFailed}. */
    record Compile(CircuitId circuit) implements ForHost {}

    /** {@code Allocated} or {@code AllocationFailed}. The memory serves every card. */
    record Allocate(long buffer, int card, long bytes) implements ForHost {}

    /** {@code Freed}. */
    record Free(long buffer) implements ForHost {}

    /** {@code WitnessMade} or {@code WitnessFailed}, also if the job ends meanwhile. */
    record MakeWitness(long job, int partition, long buffer, Rank rank) implements ForHost {}

    /** Assemble a partition's proof from two passes: {@code Verified} or {@code VerifyFailed}. */
    record Verify(long job, int partition, long quotientPass, long sumsPass, Rank rank) implements ForHost {}

    /** Hash the whole parameter file: {@code Diagnosed}. */
    record Diagnose(CircuitId circuit) implements ForHost {}

    /** Until {@link ResumePrepared}, loads of the circuit get its plain key. */
    record SuspendPrepared(CircuitId circuit) implements ForHost {}

    record ResumePrepared(CircuitId circuit) implements ForHost {}

    /** The prepared key that is suspended is at fault. The reason completes a sentence that begins with its name. */
    record RejectPrepared(CircuitId circuit, String reason) implements ForHost {}

    /**
     * Open the parameters and load them: {@code Loading} and then {@code Loaded}. In place of either come {@code NoRoom}
     * or {@code NeedsHostMemory}, after which the same key may be loaded again, or {@code KeyFailed}.
     *
     * @param hostBytes the most host memory that it may take for bases which cannot stay in a file
     */
    record Load(int card, long key, CircuitId circuit, long hostBytes, Rank rank) implements ForCard {}

    /** Where the back end should keep bases that have a file. {@code Placed} follows for each key that moves. */
    record Place(int card, PlacementPolicy.Hints hints) implements ForCard {}

    /** Drop a key in whatever state: {@code Unloaded}. No pass is using it. */
    record Unload(int card, long key) implements ForCard {}

    /** Run a quotient or a sums task: {@code PassEnded} or {@code PassFailed}. */
    record Run(int card, long pass, long key, Stage stage, List<Member> members, Rank rank) implements ForCard {}

    /** One witness of a pass. */
    record Member(long job, int partition, long buffer) {}

    /** End a pass early, with {@code PassFailed}, unless it has ended already. */
    record Abandon(int card, long pass) implements ForCard {}

    /** Give back the bulk lane's scratch memory. */
    record Trim(int card) implements ForCard {}

    /** Repeat the known-answer test before any further task; {@code CardLost} if it fails. */
    record SelfTest(int card) implements ForCard {}

    /** Take the card out of service: drop its tasks and keys. {@code CardQuiesced} follows, unless it never answers again. */
    record Disable(int card) implements ForCard {}

    /** Test a card that is disabled and has quiesced: {@code CardEnabled} or {@code CardLost}. */
    record Enable(int card) implements ForCard {}

    record Answer(long ticket, JobResult result) implements Notice {}

    /** A job is in the queue. Until it ends, this is how the history has it. */
    record Arrived(JobResult interrupted) implements Notice {}

    /** A caller was given a job that was there already, or its kept proof, under this id. */
    record Joined(long job, String id) implements Notice {}

    /** Comes before the job's answers. Its host work should stop. */
    record JobEnded(long job, JobResult result) implements Notice {}

    record Refused(JobResult result) implements Notice {}

    record PreloadDone(long request, Preloaded answer) implements Notice {}

    record EvictionDone(long request, Evicted answer) implements Notice {}

    /** A pause has taken hold, or a card is back in service. */
    record Done(long request) implements Notice {}

    /** A preload, an eviction or the return of a card failed. */
    record RequestFailed(long request, Failure failure) implements Notice {}

    record Inform(String message) implements Notice {}

    record Warn(String message) implements Notice {}

    /** The engine is warm, every card has passed its first test or is disabled, and every kind still has a card. */
    record Ready() implements Notice {}

    record Drained() implements Notice {}

    /** Comes after the answers to all waiters. */
    record Fatal(Failure failure) implements Notice {}

    /** After a stop: every key and buffer has been given back. */
    record Stopped() implements Notice {}
}
