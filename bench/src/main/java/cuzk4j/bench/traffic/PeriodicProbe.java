package cuzk4j.bench.traffic;

import cuzk4j.client.DaemonClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Sends one job after another, with a pause between them, while something else goes on. The first goes at once. */
public final class PeriodicProbe implements AutoCloseable {
    private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
    private final CompletableFuture<List<Call>> calls;

    public PeriodicProbe(DaemonClient client, Workload workload, Duration pause) {
        calls = CompletableFuture.supplyAsync(() -> send(client, workload, pause), Thread::startVirtualThread);
    }

    private List<Call> send(DaemonClient client, Workload workload, Duration pause) {
        List<Call> sent = new ArrayList<>();
        do {
            sent.add(Call.prove(client, workload, sent.size()));
        } while (!closing.copy()
                .completeOnTimeout(false, rest(pause, sent.getLast()), TimeUnit.NANOSECONDS)
                .join());
        return sent;
    }

    /** At least as long as the last job took, so that on a slow back end the other work still gets half of the time. */
    private static long rest(Duration pause, Call last) {
        return pause.isZero() ? 0 : Math.max(pause.toNanos(), last.answered() - last.sent());
    }

    /** Stops, waits for the last answer, and fails if a job did. */
    public List<Call> finish() {
        close();
        return calls.join();
    }

    /** Sends no more. */
    @Override
    public void close() {
        closing.complete(true);
    }
}
