package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import com.google.protobuf.ByteString;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.bridges.task.PatientProver;
import cuzk4j.bridges.task.PooledBytes;
import cuzk4j.bridges.task.Retries;
import cuzk4j.client.ProofOutcome;
import cuzk4j.support.IoText;
import cuzk4j.support.TimeSource;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private final TimeSource time;

    /** Lotus's code for a call that ended with its worker. */
    private static final int WORKER_RESTARTED = 101;

    /**
     * The calls of each type that may be in memory. After a restart, the miner fills all its slots anew, so there can be
     * more. Those, and calls between two attempts, wait on the disk.
     */
    private final Map<LotusTask, Semaphore> slots;

    /** Platform threads, so that reading 50 MB never keeps the server's threads from a heartbeat. */
    private final ExecutorService threads = Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().daemon().name("call-", 1).factory());

    CallRunner(CallStore store, DaemonLink daemon, MinerClient miner, OpenWork work, int tasks, TimeSource time) {
        this.time = time;
        this.store = store;
        this.daemon = daemon;
        this.miner = miner;
        this.work = work;
        this.slots = Maps.toMap(List.of(LotusTask.values()), _ -> new Semaphore(tasks, true));
    }

    void start(LotusCall call) {
        work.begin();
        try {
            threads.execute(() -> finish(call));
        } catch (RejectedExecutionException stopping) {
            leave(call);
        }
    }

    /** Ends a call that could not be stored, so that the miner sends its task again. It tries once, since we stop. */
    void giveBack(LotusCall call, String reason) throws InterruptedException {
        LOG.error("{} is given back to the miner: {}", call.requestId(), reason);
        try {
            miner.call("Return" + call.task().method, call.toJson(), JSON.nullNode(), error(WORKER_RESTARTED, reason));
        } catch (MinerException e) {
            LOG.error(
                    "{}. If the miner waits for call {}, end it with: lotus-miner sealing abort",
                    e.getMessage(),
                    call.id());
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
                deliver(call, JSON.nullNode(), error(0, String.valueOf(e.getMessage())));
            }
            forget(call);
            work.end();
        } catch (InterruptedException stopping) {
            leave(call);
        }
    }

    private ByteString prove(LotusCall call) throws InterruptedException {
        Retries retries = new Retries(LOG, time);
        while (true) {
            try {
                return proveStored(call);
            } catch (IOException e) {
                retries.pause(
                        call.requestId() + " waits, since it cannot be read: " + IoText.describe(e), LONGEST_PAUSE);
            } catch (BadTaskException e) {
                throw e;
            } catch (RuntimeException | Error e) {
                retries.pause(call.requestId() + " waits after a fault of this process: " + e, LONGEST_PAUSE);
            }
        }
    }

    /** The input is blamed without reserve only if the stored copy is known to be what the miner sent. */
    private ByteString proveStored(LotusCall call) throws IOException, InterruptedException {
        ByteSource file = store.read(call);
        try {
            return PatientProver.prove(daemon, time, call.requestId(), () -> attempt(call, file));
        } catch (BadTaskException e) {
            throw StoredCall.check(file) ? e : new BadTaskException(e.getMessage() + StoredCall.UNCHECKED, e);
        }
    }

    private ProofOutcome attempt(LotusCall call, ByteSource file) throws IOException, InterruptedException {
        Semaphore slot = Objects.requireNonNull(slots.get(call.task()));
        slot.acquire();
        try (PooledBytes memory = new PooledBytes();
                InputStream input = file.openStream()) {
            StoredCall.check(file);
            return daemon.attempt(CallInput.request(call.task(), input, memory));
        } finally {
            slot.release();
        }
    }

    private void deliver(LotusCall call, JsonNode proof, JsonNode error) throws InterruptedException {
        Retries retries = new Retries(LOG, time);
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
            } catch (RuntimeException | Error e) {
                retries.pause(call.requestId() + " waits to be returned, after a fault: " + e, LONGEST_PAUSE);
            }
        }
    }

    private static JsonNode error(int code, String message) {
        return JSON.objectNode().put("Code", code).put("Message", message);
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
