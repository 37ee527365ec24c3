package cuzk4j.bridges.task;

import cuzk4j.support.TimeSource;
import java.time.Duration;
import org.slf4j.Logger;

/** The pauses of one thread's attempts at one thing. A reason is logged when it is new, and then once a minute. */
public final class Retries {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final Logger log;
    private final TimeSource time;
    private Duration pause = FIRST_PAUSE;
    private String lastComplaint = "";
    private long lastLogged;

    public Retries(Logger log, TimeSource time) {
        this.log = log;
        this.time = time;
    }

    /** Waits twice as long as the last time, up to a bound. */
    public void pause(String complaint, Duration longest) throws InterruptedException {
        if (!complaint.equals(lastComplaint) || time.nanoTime() - lastLogged > REMINDER.toNanos()) {
            log.warn("{}", complaint);
            lastComplaint = complaint;
            lastLogged = time.nanoTime();
        }
        pause = pause.compareTo(longest) > 0 ? longest : pause;
        time.sleep(pause);
        pause = pause.multipliedBy(2);
    }

    /** Starts afresh, and returns whether there had been a failure. */
    public boolean succeeded() {
        boolean failed = !lastComplaint.isEmpty();
        pause = FIRST_PAUSE;
        lastComplaint = "";
        return failed;
    }
}
