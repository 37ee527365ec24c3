package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.bridges.task.PatientProver;
import cuzk4j.bridges.task.PooledBytes;
import cuzk4j.bridges.task.Retries;
import cuzk4j.support.IoText;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each stored call, new or left by an earlier process, to the daemon and its result to the miner. */
final class CallRunner {
    private static final Logger LOG = LoggerFactory.getLogger(CallRunner.class);
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private final CallStore store;
    private final DaemonLink daemon;
    private final MinerClient miner;
    private final OpenWork work;

    /** After a restart, the miner fills all slots anew. Calls beyond that wait on the disk, and not in memory. */
    private final Semaphore slots;

    /** Platform threads, so that reading 50 MB never keeps the server's threads from a heartbeat. */
    private final ExecutorService threads = Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().daemon().name("call-", 1).factory());

    CallRunner(CallStore store, DaemonLink daemon, MinerClient miner, OpenWork work, int tasks) {
        this.store = store;
        this.daemon = daemon;
        this.miner = miner;
        this.work = work;
        this.slots = new Semaphore(tasks, true);
    }

    void start(LotusCall call) {
        work.begin();
        try {
            threads.execute(() -> finish(call));
        } catch (RejectedExecutionException stopping) {
            leave(call);
        }
    }

    /** Unfinished calls stay on the disk. */
    void stop() throws InterruptedException {
        threads.shutdownNow();
        threads.awaitTermination(10, TimeUnit.SECONDS);
    }

    private void finish(LotusCall call) {
        try {
            try {
                deliver(call, JSON.binaryNode(prove(call).toByteArray()), JSON.nullNode());
            } catch (BadTaskException e) {
                LOG.error("{} failed: {}", call.requestId(), e.getMessage());
                deliver(call, JSON.nullNode(), JSON.objectNode().put("Code", 0).put("Message", e.getMessage()));
            }
            forget(call);
            work.end();
        } catch (InterruptedException stopping) {
            leave(call);
        }
    }

    private ByteString prove(LotusCall call) throws InterruptedException {
        Retries retries = new Retries(LOG);
        while (true) {
            try (InputStream input = store.read(call)) {
                return prove(call, input);
            } catch (IOException e) {
                retries.pause(
                        call.requestId() + " waits, since it cannot be read: " + IoText.describe(e), LONGEST_PAUSE);
            } catch (BadTaskException e) {
                throw e;
            } catch (RuntimeException | OutOfMemoryError e) {
                retries.pause(call.requestId() + " waits after a fault of this process: " + e, LONGEST_PAUSE);
            }
        }
    }

    private ByteString prove(LotusCall call, InputStream input) throws IOException, InterruptedException {
        slots.acquire();
        try (PooledBytes memory = new PooledBytes()) {
            SubmitProofRequest request = CallInput.request(call, input, memory);
            return PatientProver.prove(daemon, request);
        } finally {
            slots.release();
        }
    }

    private void deliver(LotusCall call, JsonNode proof, JsonNode error) throws InterruptedException {
        Retries retries = new Retries(LOG);
        while (true) {
            try {
                miner.call("Return" + call.task().method, call.toJson(), proof, error);
                LOG.info("{} was returned to the miner", call.requestId());
                return;
            } catch (MinerException e) {
                String reason = String.valueOf(e.getMessage());
                if (reason.contains("already reported") || reason.contains("already has a response")) {
                    LOG.info("{} had reached the miner before", call.requestId());
                    return;
                }
                retries.pause(call.requestId() + " waits to be returned: " + reason, LONGEST_PAUSE);
            }
        }
    }

    private void forget(LotusCall call) {
        try {
            store.forget(call);
        } catch (IOException e) {
            LOG.warn("{} is done, but its file stays: {}", call.requestId(), IoText.describe(e));
        }
    }

    private static void leave(LotusCall call) {
        LOG.warn("{} is unfinished: the miner waits for it until this worker is started again", call.requestId());
    }
}
