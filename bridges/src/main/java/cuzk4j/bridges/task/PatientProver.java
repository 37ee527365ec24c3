package cuzk4j.bridges.task;

import com.google.protobuf.ByteString;
import cuzk4j.client.ProofOutcome;
import cuzk4j.support.TimeSource;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a request until the daemon proves it or blames its input. Both clients pay dearly for an error and nothing for
 * a delay, so there is no limit on the attempts. The daemon knows a job by its content, and does no work twice.
 */
public final class PatientProver {
    private static final Logger LOG = LoggerFactory.getLogger(PatientProver.class);

    /** Asking whether the daemon is back costs nothing. */
    private static final Duration WHILE_AWAY = Duration.ofSeconds(1);

    private static final Duration AFTER_A_FAILED_JOB = Duration.ofSeconds(30);

    /** Sends the request once. Between two attempts, it need not be in memory. */
    public interface Attempt {
        ProofOutcome make() throws IOException, InterruptedException;
    }

    private PatientProver() {}

    /** Returns the proof, or throws a {@link BadTaskException} if the daemon blames the input. */
    public static ByteString prove(DaemonLink daemon, TimeSource time, String requestId, Attempt attempt)
            throws IOException, InterruptedException {
        Retries retries = new Retries(LOG, time);
        long start = System.nanoTime();
        while (true) {
            ProofOutcome outcome = attempt.make();
            if (outcome.proved()) {
                LOG.info("{} was proved in {} ms", requestId, (System.nanoTime() - start) / 1_000_000);
                return outcome.proof();
            }
            String waits = requestId + " waits, and will be sent again: " + outcome.reason();
            switch (outcome.cause()) {
                case INPUT -> throw new BadTaskException(outcome.reason());
                case FAILURE_CAUSE_UNSPECIFIED, SHUTDOWN -> {
                    do {
                        retries.pause(waits, WHILE_AWAY);
                    } while (daemon.capabilities().absence().isPresent());
                }
                default -> retries.pause(waits, AFTER_A_FAILED_JOB);
            }
        }
    }
}
