package cuzk4j.server.monitor;

import static cuzk4j.server.log.Futures.afterwards;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Ticket;
import cuzk4j.server.config.MonitorConfig;
import cuzk4j.server.wire.Messages;
import cuzk4j.support.IoText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each request until it is known whether its job failed, and then saves it in the form that {@code prove} replays.
 * All files are written by one thread, and no caller's answer waits for it.
 */
public final class FailedRequests implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FailedRequests.class);

    /** How long a request's receive buffer, or a stop, waits for the disk. */
    private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(5);

    /** What a parsed message takes beyond its bytes, and what each of its entries does. */
    private static final int MESSAGE_BYTES = 1024;

    private static final int ENTRY_BYTES = 48;

    private final @Nullable RequestFolder folder;
    private final Semaphore keptBytes;
    private final ExecutorService writer;
    private final Duration timeout;

    /** The writer has exceeded the timeout, and has not caught up since. */
    private volatile boolean stalled;

    FailedRequests(MonitorConfig config) {
        this(
                config.failedRequests() == null
                        ? null
                        : new RequestFolder(config.failedRequests(), config.failedRequestsBytes()),
                config.keptRequestBytes(),
                Executors.newSingleThreadExecutor(
                        Thread.ofPlatform().name("failed-requests").daemon().factory()),
                WRITE_TIMEOUT);
    }

    FailedRequests(@Nullable RequestFolder folder, int keptBytes, ExecutorService writer, Duration timeout) {
        this.folder = folder;
        this.keptBytes = new Semaphore(keptBytes);
        this.writer = writer;
        this.timeout = timeout;
    }

    /**
     * Keeps a request in memory until its caller is answered. If there is no memory for that, a PoSt is kept on the
     * disk, since a damaged sector shows only in its witness. A sealing request is then saved only if it fails while it
     * is decoded and checked, as bad input does.
     *
     * @return completes when the request no longer counts against the bound on received bytes
     */
    public CompletableFuture<Void> watch(SubmitProofRequest message, Ticket ticket, CompletableFuture<?> answered) {
        RequestFolder into = folder;
        if (into == null) {
            return ticket.released();
        }
        int bytes = message.getSerializedSize() + MESSAGE_BYTES + ENTRY_BYTES * message.getVanillaProofsCount();
        if (keptBytes.tryAcquire(bytes)) {
            afterwards(answered, () -> {
                if (hasFailed(ticket)) {
                    afterwards(
                            onWriter(ticket, () -> save(into.draft(message), ticket)), () -> keptBytes.release(bytes));
                } else {
                    keptBytes.release(bytes);
                }
            });
            return ticket.released();
        }
        if (KindPolicy.of(Messages.toRequest(message).kind()).deadline()) {
            return CompletableFuture.allOf(ticket.released(), keepOnDisk(into, message, ticket, answered));
        }
        return ticket.released()
                .thenCompose(_ -> hasFailed(ticket)
                        ? keepOnDisk(into, message, ticket, answered)
                        : CompletableFuture.completedFuture(null));
    }

    /** Completes when the message is no longer referenced. A write that has not begun within the timeout is skipped. */
    private CompletableFuture<Void> keepOnDisk(
            RequestFolder into, SubmitProofRequest message, Ticket ticket, CompletableFuture<?> answered) {
        AtomicReference<@Nullable SubmitProofRequest> unwritten = new AtomicReference<>(message);
        if (stalled) {
            abandon(unwritten, ticket, answered);
            return CompletableFuture.completedFuture(null);
        }
        return onWriter(ticket, () -> {
                    SubmitProofRequest request = unwritten.getAndSet(null);
                    if (request != null) {
                        RequestFolder.Draft draft = into.draft(request);
                        afterwards(answered, () -> {
                            var _ = onWriter(ticket, hasFailed(ticket) ? () -> save(draft, ticket) : draft::close);
                        });
                    }
                })
                .orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
                .exceptionally(_ -> {
                    stalled = true;
                    var _ = onWriter(ticket, () -> stalled = false);
                    abandon(unwritten, ticket, answered);
                    return null;
                });
    }

    private static void abandon(
            AtomicReference<@Nullable SubmitProofRequest> unwritten, Ticket ticket, CompletableFuture<?> answered) {
        if (unwritten.getAndSet(null) != null) {
            afterwards(answered, () -> {
                if (hasFailed(ticket)) {
                    // This is the thread that answers callers, which must not wait for the log.
                    Thread.startVirtualThread(() ->
                            LOG.warn("cannot save the request of job {}: the disk does not keep up", ticket.jobId()));
                }
            });
        }
    }

    private static boolean hasFailed(Ticket ticket) {
        return ticket.result().state() == Future.State.SUCCESS
                && ticket.result().join().outcome() == Outcome.FAILED;
    }

    private static void save(RequestFolder.Draft draft, Ticket ticket) throws IOException {
        try (draft) {
            Path file = draft.commit();
            LOG.info("saved the request of job {} as {}", ticket.jobId(), file);
        }
    }

    private interface FileWork {
        void run() throws IOException;
    }

    /** The result is a copy, since timing out a future of {@code runAsync} would skip its work. */
    private CompletableFuture<Void> onWriter(Ticket ticket, FileWork work) {
        Runnable logged = () -> {
            try {
                work.run();
            } catch (IOException e) {
                LOG.warn("cannot save the request of job {}: {}", ticket.jobId(), IoText.describe(e));
            }
        };
        try {
            return CompletableFuture.runAsync(logged, writer).copy();
        } catch (RejectedExecutionException _) {
            return CompletableFuture.completedFuture(null);
        }
    }

    /** Gives the files that are being written a moment. */
    @Override
    public void close() {
        try {
            // A draft that is being written adds its last step to the queue.
            writer.execute(writer::shutdown);
            writer.awaitTermination(WRITE_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
