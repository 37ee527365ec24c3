package cuzk4j.server.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** Writes lines to a stream on a thread of its own. When the stream does not keep up, new lines are lost and counted. */
public final class LineSink implements AutoCloseable {
    private final OutputStream out;
    private final int capacity;
    private final LongConsumer onLoss;
    private final ThreadPoolExecutor writer;

    /** Includes the line that is being written. */
    private long queuedBytes;

    private long lost;
    private long reported;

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
        ThreadFactory thread = Thread.ofPlatform().name(threadName).daemon().factory();
        writer = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), thread);
        writer.prestartCoreThread();
    }

    /** Never waits. The text brings its own line break. */
    public void offer(String line) {
        offer(line.getBytes(UTF_8));
    }

    synchronized void offer(byte[] line) {
        if (writer.isShutdown() || queuedBytes + line.length > capacity) {
            lost++;
        } else {
            queuedBytes += line.length;
            writer.execute(() -> write(line));
        }
    }

    public synchronized long lostLines() {
        return lost;
    }

    /** Returns whether all that was offered has been written within the limit. */
    public synchronized boolean flush(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (queuedBytes > 0 && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return queuedBytes == 0;
    }

    /** Takes no more lines, and does not wait for those that it has. */
    @Override
    public synchronized void close() {
        writer.shutdown();
    }

    private void write(byte[] line) {
        boolean written = true;
        try {
            out.write(line);
            out.flush();
        } catch (IOException e) {
            written = false;
        }
        long unreported = finish(line, written);
        if (unreported > 0) {
            onLoss.accept(unreported);
        }
    }

    /** Returns the losses that are due to be reported. */
    private synchronized long finish(byte[] line, boolean written) {
        queuedBytes -= line.length;
        lost += written ? 0 : 1;
        notifyAll();
        long due = written && queuedBytes == 0 ? lost - reported : 0;
        reported += due;
        return due;
    }
}
