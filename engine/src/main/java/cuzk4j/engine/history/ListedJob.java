package cuzk4j.engine.history;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One attempt at a proof, as the page and the commands list it. */
public sealed interface ListedJob {
    /** Tells attempts with one id apart, also across restarts. */
    long serial();

    /** The job's own id, and then those of the callers who joined it. */
    List<String> ids();

    JobLabel subject();

    ProofKind kind();

    @Nullable
    CircuitId circuit();

    /** One of {@link JobQuery#STATES}. */
    String state();

    Instant arrived();

    /** The lines that are shown under the job. They are made here, so that a search finds their words. */
    List<String> remarks();

    record Unfinished(Snapshot.JobStatus status, List<String> ids, Instant arrived) implements ListedJob {
        @Override
        public long serial() {
            return status.serial();
        }

        @Override
        public JobLabel subject() {
            return status.subject();
        }

        @Override
        public ProofKind kind() {
            return status.kind();
        }

        @Override
        public @Nullable CircuitId circuit() {
            return status.circuit();
        }

        @Override
        public String state() {
            return status.running() ? "running" : "waiting";
        }

        /** Empty while it is being worked on. */
        public String obstacle() {
            return switch (status.waitingFor()) {
                case NOTHING -> "";
                case TURN -> "other jobs are ahead";
                case PAUSE -> "sealing is paused, or the daemon drained";
                case PARAMETERS -> "its parameters are being loaded";
                case CIRCUIT -> "its circuit is unavailable for now";
                case CARD_MEMORY -> "another program holds the card's memory";
                case DIAGNOSIS -> "its proofs were wrong, and the parameter file is being checked";
            };
        }

        @Override
        public List<String> remarks() {
            boolean plain = obstacle().isEmpty() || status.waitingFor() == Snapshot.Wait.TURN;
            return withIds(plain ? List.of() : List.of("Waits: " + obstacle()), this);
        }
    }

    /**
     * A job with its outcome.
     *
     * @param ended for a job that was interrupted, its arrival
     * @param result without its proof. One that was read from the file has no times for single partitions.
     */
    record Ended(Instant ended, List<String> ids, JobResult result) implements ListedJob {
        @Override
        public long serial() {
            return result.serial();
        }

        @Override
        public JobLabel subject() {
            return result.subject();
        }

        @Override
        public ProofKind kind() {
            return result.kind();
        }

        @Override
        public @Nullable CircuitId circuit() {
            return result.circuit();
        }

        @Override
        public String state() {
            return result.outcome().name().toLowerCase(Locale.ROOT);
        }

        @Override
        public Instant arrived() {
            return ended.minus(result.timings().total());
        }

        public Duration ago() {
            Duration ago = Duration.between(ended, Instant.now());
            return ago.isNegative() ? Duration.ZERO : ago;
        }

        @Override
        public List<String> remarks() {
            List<String> lines = new ArrayList<>();
            Failure failure = result.failure();
            if (failure != null) {
                String cause = failure.cause().name().toLowerCase(Locale.ROOT);
                lines.add((result.outcome() == Outcome.FAILED ? cause + ": " : "") + failure.message());
            }
            if (result.retries() > 0) {
                lines.add("Partitions made again: " + result.retries());
            }
            return withIds(lines, this);
        }
    }

    private static List<String> withIds(List<String> remarks, ListedJob job) {
        List<String> lines = new ArrayList<>(remarks);
        List<String> ids = job.ids();
        String requestId = job.subject().requestId();
        if (!requestId.isEmpty() && !requestId.equals(ids.getFirst())) {
            lines.add("Sent as " + requestId);
        }
        if (ids.size() > 1) {
            lines.add("Joined by " + String.join(", ", ids.subList(1, ids.size())));
        }
        return lines;
    }
}
