package cuzk4j.bench.traffic;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.server.wire.Messages;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The requests of one circuit, from which any number of jobs are made in turn. */
public record Workload(CircuitId id, List<SubmitProofRequest> requests) {
    private static final long PROCESS = new SecureRandom().nextInt(Integer.MAX_VALUE);
    private static final AtomicLong JOBS = new AtomicLong();

    /** Which request job {@code number} proves. */
    int requestOf(int number) {
        return number % requests.size();
    }

    /**
     * A job that no daemon has seen. A daemon answers known content from its kept results, so a field that the proof
     * kind ignores is given a new value each time. The work and the proof stay the same.
     */
    public SubmitProofRequest job(int number) {
        long serial = JOBS.incrementAndGet();
        long salt = PROCESS << Integer.SIZE | serial;
        SubmitProofRequest.Builder job = requests.get(requestOf(number)).toBuilder()
                .setRequestId(id + "#" + serial + "@" + Long.toHexString(PROCESS));
        return (isPost() ? job.setSectorNumber(salt) : job.setRandomness(ByteString.copyFrom(Longs.toByteArray(salt))))
                .build();
    }

    public Statement decode(int number) {
        return Messages.toStatement(requests.get(requestOf(number)));
    }

    private boolean isPost() {
        return id.kind() == ProofKind.WINDOW_POST || id.kind() == ProofKind.WINNING_POST;
    }

    /** A job's id without what makes it unique among processes. */
    public static String shortName(String jobId) {
        return jobId.replaceFirst("@.*", "");
    }
}
