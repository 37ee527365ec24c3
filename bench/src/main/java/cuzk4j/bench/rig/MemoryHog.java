package cuzk4j.bench.rig;

import cuzk4j.bench.report.Figure;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Makes the neighbour take all free card memory, hold it for a while, and free it, until this is closed. While it holds,
 * it also takes whatever the daemon frees. The times are uneven, and the same in every run.
 */
public final class MemoryHog implements AutoCloseable {
    private static final int STEP_MILLIS = 100;
    private static final int LEAST_STEPS = 5;
    private static final int MOST_STEPS = 25;

    private final NeighbourProcess neighbour;
    private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
    private final CompletableFuture<Void> done;
    private int grabs;
    private long held;
    private long mostBytes;

    /** Returns with all free memory taken, so that the next job surely meets a full card. */
    public MemoryHog(NeighbourProcess neighbour) {
        this.neighbour = neighbour;
        held = neighbour.takeAll();
        done = CompletableFuture.runAsync(this::grab, Thread::startVirtualThread);
    }

    private void grab() {
        SplittableRandom random = new SplittableRandom(0);
        do {
            grabs++;
            for (int steps = random.nextInt(LEAST_STEPS, MOST_STEPS); steps > 0 && pause(1); steps--) {
                held += neighbour.takeAll();
            }
            mostBytes = Math.max(mostBytes, held);
            neighbour.free();
            held = 0;
        } while (pause(random.nextInt(LEAST_STEPS, MOST_STEPS)));
    }

    /** Returns false as soon as this is closed. */
    private boolean pause(int steps) {
        return !closing.copy()
                .completeOnTimeout(false, (long) steps * STEP_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    /** Stops, and says what the neighbour did. */
    public List<Figure> finish() {
        close();
        return List.of(Figure.count("neighbour, grabs", grabs), Figure.bytes("neighbour, most taken", mostBytes));
    }

    /** Returns with the memory given back. */
    @Override
    public void close() {
        closing.complete(true);
        done.join();
    }
}
