package cuzk4j.server.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Writes lines to a stream on a thread of its own. When the stream does not keep up, new lines are lost and counted. */
public final class LineSink implements AutoCloseable {
    private final OutputStream out;
    private final int capacity;
    private final LongConsumer onLoss;

    /** The line that is being written stays at the head. */
    private final Queue<byte[]> lines = new ArrayDeque<>();

    private long queuedBytes;
    private long lost;
    private long reported;
    private boolean closed;

    /**
     * Starts the thread.
     *
     * @param out only the sink's thread touches it, and nobody closes it
     * @param capacity the bytes that may wait
     * @param onLoss told how many lines were lost, on the sink's thread, once the stream has caught up
     */
    public LineSink(String threadName, OutputStream out, int capacity, LongConsumer onLoss) {
        this.out = out;
        this.capacity = capacity;
        this.onLoss = onLoss;
        Thread.ofPlatform().name(threadName).daemon().start(this::drain);
    }

    /** Never waits. The text brings its own line break. */
    public void offer(String line) {
        offer(line.getBytes(UTF_8));
    }

    synchronized void offer(byte[] line) {
        if (closed || queuedBytes + line.length > capacity) {
            lost++;
        } else {
            lines.add(line);
            queuedBytes += line.length;
            notifyAll();
        }
    }

    public synchronized long lostLines() {
        return lost;
    }

    /** Returns whether all that was offered has been written within the limit. */
    public synchronized boolean flush(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (!lines.isEmpty() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return lines.isEmpty();
    }

    /** Takes no more lines, and does not wait for those that it has. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }

    private void drain() {
        try {
            for (byte[] line = next(); line != null; line = next()) {
                long unreported = finish(write(line));
                if (unreported > 0) {
                    onLoss.accept(unreported);
                }
            }
        } catch (InterruptedException e) {
            close();
        }
    }

    private synchronized byte @Nullable [] next() throws InterruptedException {
        while (lines.isEmpty() && !closed) {
            wait();
        }
        return lines.peek();
    }

    private boolean write(byte[] line) {
        try {
            out.write(line);
            out.flush();
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Returns the losses that are due to be reported. */
    private synchronized long finish(boolean written) {
        queuedBytes -= lines.remove().length;
        lost += written ? 0 : 1;
        notifyAll();
        long due = written && lines.isEmpty() ? lost - reported : 0;
        reported += due;
        return due;
    }
}
