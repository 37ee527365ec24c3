package cuzk4j.bench.traffic;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.session.Session;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One finished {@code Prove} call, timed by its caller with {@link System#nanoTime}.
 *
 * @param number the job's number in its workload
 */
public record Call(int number, long sent, long answered, AwaitProofResponse answer) {
    private static final long CANCEL_AGAIN_MILLIS = 50;

    static CompletableFuture<Call> send(DaemonClient client, int number, SubmitProofRequest job) {
        long sent = System.nanoTime();
        return client.proveAsync(job).thenApply(answer -> new Call(number, sent, System.nanoTime(), answer));
    }

    /** Sends a job of the workload and waits. It fails the command unless the job completes. */
    public static Call prove(DaemonClient client, Workload workload, int number) {
        Call call = send(client, number, workload.job(number)).join();
        Session.completed(call.answer());
        return call;
    }

    /** A daemon does not know a job that is still being uploaded, so this asks until the call has ended. */
    static void cancel(DaemonClient client, String jobId, CompletableFuture<Call> call) {
        while (!call.isDone()) {
            client.cancel(jobId);
            await(call, CANCEL_AGAIN_MILLIS);
        }
    }

    /** Returns when the call has ended in any way, or the time is up. */
    static void await(CompletableFuture<Call> call, long millis) {
        call.handle((_, _) -> true)
                .completeOnTimeout(false, millis, TimeUnit.MILLISECONDS)
                .join();
    }

    public double seconds() {
        return (answered - sent) / 1e9;
    }
}
