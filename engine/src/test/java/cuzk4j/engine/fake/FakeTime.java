package cuzk4j.engine.fake;

import cuzk4j.support.TimeSource;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Time that runs by itself, and that a test can skip. */
public final class FakeTime implements TimeSource {
    private static final long POLL_MILLIS = 5;

    /** Each skip is also one tick of a card's watchdog. Quicker skips would make a busy host look like a silent card. */
    private static final int POLLS_A_SKIP = 10;

    private static final Duration SKIP = Duration.ofSeconds(2);
    private static final int MOST_SKIPS = 25;

    private final long origin = System.nanoTime();
    private final AtomicLong skipped = new AtomicLong();
    private final int speed;

    public FakeTime() {
        this(1);
    }

    /** Runs so many times as fast as real time. */
    public FakeTime(int speed) {
        this.speed = speed;
    }

    @Override
    public long nanoTime() {
        return (System.nanoTime() - origin) * speed + skipped.get();
    }

    @Override
    public boolean await(TimedWait event, Duration limit) throws InterruptedException {
        long deadline = nanoTime() + limit.toNanos();
        do {
            if (event.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                return true;
            }
        } while (nanoTime() < deadline);
        return false;
    }

    public void skip(Duration duration) {
        skipped.addAndGet(duration.toNanos());
    }

    /** Waits for what takes some seconds. It skips less than a minute, so the engine's back-offs do not run out. */
    public void skipUntil(Callable<Boolean> condition) {
        skipping().until(condition);
    }

    public void skipUntilAsserted(ThrowingRunnable assertion) {
        skipping().untilAsserted(assertion);
    }

    /** Makes a call that waits for some seconds. */
    public void skipWhile(Runnable call) {
        CompletableFuture<Void> done =
                CompletableFuture.runAsync(call, Thread.ofPlatform().daemon()::start);
        skipUntil(done::isDone);
        done.join();
    }

    private ConditionFactory skipping() {
        AtomicInteger polls = new AtomicInteger();
        return Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(POLL_MILLIS))
                .conditionEvaluationListener(outcome -> {
                    int poll = polls.getAndIncrement();
                    if (!outcome.isSatisfied() && poll % POLLS_A_SKIP == 1 && poll < MOST_SKIPS * POLLS_A_SKIP) {
                        skip(SKIP);
                    }
                });
    }
}
