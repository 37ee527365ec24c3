package cuzk4j.bench.traffic;

import com.google.protobuf.ByteString;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.AwaitProofResponse.Status;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.session.ProofCheck;
import cuzk4j.command.terminal.Progress;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Verifier;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Sends jobs of mixed kinds, a tenth of them cancelled and a tenth invalid, and judges every answer. */
public final class Soak {
    private static final int ONE_IN = 10;
    private static final int CANCELLED = 3;
    private static final int INVALID = 7;
    private static final int LATEST_CANCEL_MILLIS = 200;

    /** A job's end. {@code fault} is empty if that end was right. */
    public record Outcome(Workload workload, Call call, Optional<String> fault) {
        public Status status() {
            return call.answer().getStatus();
        }
    }

    private final DaemonClient client;
    private final List<Workload> workloads;
    private final ParameterStore store;
    private final Map<CircuitId, Verifier> verifiers = new ConcurrentHashMap<>();

    public Soak(DaemonClient client, List<Workload> workloads, ParameterStore store) {
        this.client = client;
        this.workloads = workloads;
        this.store = store;
    }

    /** A job's number decides its kind and its fate, so every soak sends the same jobs. */
    public List<Outcome> run(int count, int concurrency, String title, PrintWriter err) {
        Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
        CallLoop callers = new CallLoop(count, concurrency, number -> outcomes.add(send(number)));
        try (Progress progress = Progress.start(err, title)) {
            progress.following(() -> callers.finished() + " of " + count + " jobs");
            callers.done().join();
        }
        return List.copyOf(outcomes);
    }

    private Outcome send(int number) {
        SplittableRandom random = new SplittableRandom(number);
        Workload workload = workloads.get(random.nextInt(workloads.size()));
        SubmitProofRequest job = workload.job(number);
        if (number % ONE_IN == INVALID) {
            return invalid(
                    workload,
                    number,
                    random.nextBoolean() ? cut(job) : misdirected(workload.id().kind(), job));
        }
        CompletableFuture<Call> call = Call.send(client, number, job);
        if (number % ONE_IN == CANCELLED) {
            Call.await(call, random.nextInt(LATEST_CANCEL_MILLIS));
            Call.cancel(client, job.getRequestId(), call);
            if (call.join().answer().getStatus() == Status.CANCELLED) {
                return new Outcome(workload, call.join(), Optional.empty());
            }
        }
        return new Outcome(
                workload, call.join(), fault(workload.id(), job, call.join().answer()));
    }

    private Outcome invalid(Workload workload, int number, SubmitProofRequest job) {
        Call call = Call.send(client, number, job).join();
        Status status = call.answer().getStatus();
        Optional<String> fault =
                status == Status.FAILED ? Optional.empty() : Optional.of("an invalid job ended as " + status);
        return new Outcome(workload, call, fault);
    }

    private Optional<String> fault(CircuitId id, SubmitProofRequest job, AwaitProofResponse answer) {
        if (answer.getStatus() != Status.COMPLETED) {
            return Optional.of("a valid job ended as " + answer.getStatus() + ": " + answer.getErrorMessage());
        }
        return ProofCheck.fault(job, answer, verifiers.computeIfAbsent(id, _ -> new Verifier(store.verifyingKey(id))));
    }

    /** Fails in the decoder. */
    private static SubmitProofRequest cut(SubmitProofRequest job) {
        return job.getVanillaProofsCount() == 0
                ? job.toBuilder()
                        .setVanillaProof(firstHalf(job.getVanillaProof()))
                        .build()
                : job.toBuilder()
                        .setVanillaProofs(0, firstHalf(job.getVanillaProofs(0)))
                        .build();
    }

    private static ByteString firstHalf(ByteString bytes) {
        return bytes.substring(0, bytes.size() / 2);
    }

    /** Is well formed, but its vanilla proofs are for another statement. */
    private static SubmitProofRequest misdirected(ProofKind kind, SubmitProofRequest job) {
        SubmitProofRequest.Builder wrong = job.toBuilder();
        return (switch (kind) {
                    case POREP -> wrong.setMinerId(job.getMinerId() + 1);
                    case SNAP -> wrong.setCommROld(job.getCommRNew());
                    case WINDOW_POST, WINNING_POST -> wrong.setRandomness(flipped(job.getRandomness()));
                })
                .build();
    }

    private static ByteString flipped(ByteString bytes) {
        byte[] copy = bytes.toByteArray();
        copy[0] ^= 1;
        return ByteString.copyFrom(copy);
    }
}
