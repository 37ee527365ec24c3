package cuzk4j.bridges.rpc;

import cuzk4j.support.TimeSource;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Drops a caller that has gone silent, by interrupting the thread that waits for its bytes. Neither a step of the wall
 * clock counts, nor the time that a call waits for us.
 */
public final class SilenceWatch {
    public static final Duration LIMIT = Duration.ofMinutes(10);

    /** Connections that have not shown a good token. The oldest makes way, so that they never shut the miner out. */
    public static final int MOST_STRANGERS = 256;

    interface Transfer {
        int run() throws IOException;
    }

    private final TimeSource time;
    private final Map<Thread, Long> waitingSince = new ConcurrentHashMap<>();
    private final SequencedSet<Thread> strangers = new LinkedHashSet<>();

    public SilenceWatch(TimeSource time) {
        this.time = time;
    }

    /** Serves one connection, which begins as a stranger's. */
    void run(Runnable connection) {
        addStranger();
        try {
            connection.run();
        } finally {
            trust();
        }
    }

    /** This thread's caller has a good token, so only its own silence drops it. */
    public synchronized void trust() {
        strangers.remove(Thread.currentThread());
    }

    private synchronized void addStranger() {
        if (strangers.size() >= MOST_STRANGERS) {
            strangers.removeFirst().interrupt();
        }
        strangers.add(Thread.currentThread());
    }

    /** Reads from this thread's caller, or writes to it. */
    int during(Transfer transfer) throws IOException {
        waitingSince.put(Thread.currentThread(), time.nanoTime());
        try {
            return transfer.run();
        } finally {
            waitingSince.remove(Thread.currentThread());
        }
    }

    /** Runs until it is interrupted. */
    public void keepUp() throws InterruptedException {
        while (true) {
            time.sleep(Duration.ofSeconds(1));
            long now = time.nanoTime();
            waitingSince.forEach((thread, since) -> {
                if (now - since > LIMIT.toNanos() && waitingSince.remove(thread, since)) {
                    thread.interrupt();
                }
            });
        }
    }
}
