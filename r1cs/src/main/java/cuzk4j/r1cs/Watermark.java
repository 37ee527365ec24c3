package cuzk4j.r1cs;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How far a witness has been written. The variables below the watermark are final, and so are the inputs. A reader on
 * another thread may follow it, and must give up by other means if the writer fails.
 */
public final class Watermark {
    /** Of a witness that nobody reads before it is whole. */
    public static final Watermark WHOLE = new Watermark(Integer.MAX_VALUE, 0, () -> {});

    private final int milestone;
    private final Runnable atMilestone;
    private int reached;

    /** The thread that first takes it to the {@code milestone}, or past it, runs {@code atMilestone}. */
    public Watermark(int milestone, Runnable atMilestone) {
        this(0, milestone, atMilestone);
    }

    private Watermark(int reached, int milestone, Runnable atMilestone) {
        this.reached = reached;
        this.milestone = milestone;
        this.atMilestone = atMilestone;
    }

    /** It never goes back. */
    public void advance(int variable) {
        int before;
        synchronized (this) {
            before = reached;
            reached = Math.max(reached, variable);
            notifyAll();
        }
        if (before < milestone && milestone <= variable) {
            atMilestone.run();
        }
    }

    /** Whether the variables below this one are final, after waiting at most so long. */
    public synchronized boolean await(int variable, Duration timeout) {
        long end = System.nanoTime() + timeout.toNanos();
        try {
            while (reached < variable && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return reached >= variable;
    }
}
