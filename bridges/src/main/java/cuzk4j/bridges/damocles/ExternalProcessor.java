package cuzk4j.bridges.damocles;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.bridges.task.PatientProver;
import cuzk4j.bridges.task.PooledBytes;
import cuzk4j.bridges.task.TaskJson;
import cuzk4j.support.TimeSource;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads tasks on one thread, and gives each a thread of its own until it is answered. */
public final class ExternalProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(ExternalProcessor.class);

    /** In base64, this is the most that the daemon takes. A real line has about 40 MB. */
    static final int MAX_LINE_BYTES = 96 << 20;

    /** The lines of all open tasks together: 16 of full size. Further ones wait in the pipe. */
    private static final int MAX_OPEN_BYTES = 640 << 20;

    /** What a task counts for at least, and how much of an overlong line is searched for a better reason. */
    private static final int SMALL_BYTES = 64 << 10;

    /** For the tasks that are open when the input ends. */
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(5);

    private final ProcessorStage stage;
    private final DaemonLink daemon;
    private final TimeSource time;
    private final AnswerLines answers;
    private final Semaphore room = new Semaphore(MAX_OPEN_BYTES);
    private final ExecutorService tasks = Executors.newVirtualThreadPerTaskExecutor();

    public ExternalProcessor(ProcessorStage stage, DaemonLink daemon, OutputStream out, TimeSource time) {
        this.time = time;
        this.stage = stage;
        this.daemon = daemon;
        this.answers = new AnswerLines(stage, out);
    }

    /** The line that must come first, and soon. */
    public static void announce(ProcessorStage stage, OutputStream out) throws IOException {
        out.write((stage + " processor ready\n").getBytes(US_ASCII));
        out.flush();
    }

    /** Returns when the input has ended, which means that the worker has gone. */
    public void run(InputStream in) throws IOException, InterruptedException {
        // Loading the client and connecting take about a second, which the first task need not wait for.
        Thread.ofPlatform()
                .daemon()
                .start(() -> daemon.capabilities()
                        .trouble(stage.proofKind, OptionalLong.empty())
                        .ifPresent(reason -> LOG.warn("tasks will wait: {}", reason)));
        try {
            InputLines lines = new InputLines(in);
            while (lines.advance()) {
                take(lines);
            }
            tasks.shutdown();
            time.await(tasks::awaitTermination, LAST_ANSWERS);
        } finally {
            tasks.shutdownNow();
            tasks.awaitTermination(LAST_ANSWERS.toSeconds(), TimeUnit.SECONDS);
        }
    }

    private void take(InputStream source) throws IOException, InterruptedException {
        PooledBytes line = new PooledBytes();
        boolean whole = line.fill(source, MAX_LINE_BYTES);
        OptionalLong id = id(line.view(), source);
        if (id.isPresent() && whole) {
            int charge = Math.max(line.size(), SMALL_BYTES);
            room.acquire(charge);
            tasks.execute(() -> {
                try {
                    answer(id.getAsLong(), line);
                } finally {
                    room.release(charge);
                }
            });
        } else {
            try (line) {
                id.ifPresent(known -> answers.error(known, overlong(known, line.view())));
            }
        }
    }

    private static OptionalLong id(ByteString start, InputStream rest) throws IOException {
        try {
            return OptionalLong.of(TaskLine.id(new SequenceInputStream(start.newInput(), rest)));
        } catch (JsonProcessingException e) {
            LOG.error("a line has no readable id, so it gets no answer: {}", TaskJson.describe(e));
        } catch (BadTaskException | CharConversionException e) {
            LOG.error("a line has no readable id, so it gets no answer: {}", e.getMessage());
        }
        return OptionalLong.empty();
    }

    private void answer(long id, PooledBytes line) {
        try (PooledBytes memory = new PooledBytes()) {
            SubmitProofRequest request;
            try (line) {
                request = TaskLine.request(stage, id, line.view(), memory);
            }
            LOG.info("task {} is {}", Long.toUnsignedString(id), request.getRequestId());
            answers.proof(id, PatientProver.prove(daemon, time, request.getRequestId(), () -> daemon.attempt(request)));
        } catch (BadTaskException e) {
            answers.error(id, String.valueOf(e.getMessage()));
        } catch (JsonProcessingException e) {
            answers.error(id, TaskJson.describe(e));
        } catch (InterruptedException e) {
            answers.error(id, "the processor's input ended before this task was proved");
        } catch (IOException | RuntimeException | Error e) {
            // A task without an answer would wait for ever.
            LOG.error("internal error", e);
            answers.error(id, "internal error: " + e);
        }
    }

    /** A full-size non-interactive PoRep ends up here, and names itself in its first bytes. */
    private String overlong(long id, ByteString start) {
        String reason = "the line is past the limit of " + (MAX_LINE_BYTES >> 20) + " MiB";
        try (PooledBytes memory = new PooledBytes()) {
            TaskLine.request(stage, id, start.substring(0, SMALL_BYTES), memory);
            return reason;
        } catch (BadTaskException e) {
            return e.getMessage() + ", and " + reason;
        } catch (IOException cutShort) {
            return reason;
        }
    }
}
