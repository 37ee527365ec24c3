package cuzk4j.bridges.rpc;

import cuzk4j.support.TimeSource;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Drops a caller that has gone silent, by interrupting the thread that waits for its bytes. The HTTP server's own limit
 * goes by the wall clock, whose steps would drop good calls. It would also count the time that a call waits for us.
 */
public final class SilenceWatch {
    public static final Duration LIMIT = Duration.ofMinutes(10);

    /** Exchanges that have not shown a good token. The oldest makes way, so that they never shut the miner out. */
    public static final int MOST_STRANGERS = 256;

    private final TimeSource time;
    private final Map<Thread, Long> waitingSince = new ConcurrentHashMap<>();
    private final SequencedSet<Thread> strangers = new LinkedHashSet<>();

    public SilenceWatch(TimeSource time) {
        this.time = time;
    }

    /** Runs one exchange of the HTTP server, which begins by waiting for the headers. */
    public void run(Runnable exchange) {
        addStranger();
        beginWait();
        try {
            exchange.run();
        } finally {
            trust();
            endWait();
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

    /** From now on, this thread waits for its caller. */
    public void beginWait() {
        waitingSince.put(Thread.currentThread(), time.nanoTime());
    }

    public void endWait() {
        waitingSince.remove(Thread.currentThread());
    }

    /** Each read of an array from the result is one wait. */
    public InputStream watching(InputStream body) {
        return new FilterInputStream(body) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                beginWait();
                try {
                    return super.read(bytes, offset, length);
                } finally {
                    endWait();
                }
            }
        };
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
