package cuzk4j.bench.traffic;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.session.Session;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps a daemon busy with one workload until it is closed, which cancels what is still in flight. */
public final class Flood implements AutoCloseable {
    private static final long POLL_MILLIS = 50;

    private final DaemonClient client;
    private final Workload workload;
    private final Queue<Call> completed = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> closing = new CompletableFuture<>();
    private final CallLoop callers;

    public Flood(DaemonClient client, Workload workload, int concurrency) {
        this.client = client;
        this.workload = workload;
        callers = new CallLoop(Integer.MAX_VALUE, concurrency, this::call);
    }

    private void call(int number) {
        SubmitProofRequest job = workload.job(number);
        CompletableFuture<Call> call = Call.send(client, number, job);
        CompletableFuture.anyOf(call, closing).join();
        Call.cancel(client, job.getRequestId(), call);
        AwaitProofResponse answer = call.join().answer();
        if (!closing.isDone() || answer.getStatus() != AwaitProofResponse.Status.CANCELLED) {
            Session.completed(answer);
            completed.add(call.join());
        }
    }

    /** Returns once a card works on one of the flood's jobs, or has. */
    public void awaitOnCard() throws InterruptedException {
        String prefix = workload.id() + "#";
        while (completed.isEmpty()
                && !callers.done().isDone()
                && client.status().getGpusList().stream()
                        .noneMatch(card -> card.getCurrentJobId().startsWith(prefix))) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    public List<Call> completed() {
        return List.copyOf(completed);
    }

    /** Fails if a job of the flood did. */
    @Override
    public void close() {
        callers.stop();
        closing.complete(null);
        callers.done().join();
    }
}
