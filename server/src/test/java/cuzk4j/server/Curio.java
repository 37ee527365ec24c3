package cuzk4j.server;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.ProofOutcome;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Calls as a Curio process does: ten places, PoSt first and then the oldest task, and a few attempts with no pause. */
final class Curio {
    static final int MAX_PENDING = 10;

    private record Task(SubmitProofRequest request, int number, int attempt, CompletableFuture<Integer> result) {
        int attempts() {
            return switch (request.getProofKind()) {
                case WINNING_POST -> 1;
                case WINDOW_POST_PARTITION -> 5;
                case SNAP_DEALS_UPDATE -> 3;
                default -> 10;
            };
        }

        boolean seals() {
            return request.getRandomness().isEmpty();
        }
    }

    private final DaemonClient client;
    private final Queue<Task> ready =
            new PriorityQueue<>(Comparator.comparing(Task::seals).thenComparingInt(Task::number));
    private int tasks;
    private int taken;

    Curio(DaemonClient client) {
        this.client = client;
    }

    /** Gives the number of the attempt that got a proof, or fails if the task is dropped. */
    synchronized Future<Integer> run(SubmitProofRequest request) {
        Task task = new Task(request, tasks++, 1, new CompletableFuture<>());
        ready.add(task);
        fill();
        return task.result;
    }

    private void fill() {
        while (taken < MAX_PENDING && !ready.isEmpty()) {
            Task task = ready.remove();
            taken++;
            var _ = client.attempt(task.request).thenAcceptAsync(outcome -> ended(task, outcome));
        }
    }

    private synchronized void ended(Task task, ProofOutcome outcome) {
        taken--;
        if (outcome.proved()) {
            task.result.complete(task.attempt);
        } else if (task.attempt < task.attempts()) {
            ready.add(new Task(task.request, task.number, task.attempt + 1, task.result));
        } else {
            task.result.completeExceptionally(new AssertionError("dropped: " + outcome.reason()));
        }
        fill();
    }
}
