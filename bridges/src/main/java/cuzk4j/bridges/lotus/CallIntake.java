package cuzk4j.bridges.lotus;

import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.PooledBytes;
import cuzk4j.bridges.task.Retries;
import cuzk4j.support.IoText;
import cuzk4j.support.TimeSource;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives every task call an id, once it is on the disk. A call that fails would block its sector until the miner
 * restarts, so bad input gets an id too, and a disk that takes nothing makes the call wait.
 */
final class CallIntake {
    /** As in Lotus's own servers. A real call has about 51 MB. */
    static final int MAX_BODY_BYTES = 100 << 20;

    static final String TOO_LONG = "the call is past the limit of " + (MAX_BODY_BYTES >> 20) + " MiB";

    private static final Logger LOG = LoggerFactory.getLogger(CallIntake.class);

    private static final Duration DISK_PERIOD = Duration.ofSeconds(2);

    private final CallStore store;
    private final CallRunner runner;
    private final OpenWork work;
    private final TimeSource time;
    private final Map<LotusCall, String> unsaved = new ConcurrentHashMap<>();
    private volatile Optional<String> diskTrouble = Optional.empty();
    private volatile boolean stopping;

    CallIntake(CallStore store, CallRunner runner, OpenWork work, TimeSource time) {
        this.time = time;
        this.store = store;
        this.runner = runner;
        this.work = work;
    }

    /**
     * @param body holds the request as far as it has been read
     * @param length the request's declared length, or -1
     * @throws IOException if the connection breaks
     */
    LotusCall accept(LotusTask task, RpcHead head, PooledBytes body, InputStream rest, long length)
            throws IOException, InterruptedException {
        LotusCall call = LotusCall.begin(task, head.first());
        work.begin();
        try {
            Optional<String> unstored = save(call, body, receive(task, head, body, rest, length));
            if (unstored.isPresent()) {
                runner.giveBack(call, "the worker was stopped before it could store this call: " + unstored.get());
            } else {
                LOG.info("{} is call {}", call.requestId(), call.id());
                runner.start(call);
            }
            return call;
        } catch (IOException | InterruptedException e) {
            LOG.error(
                    "{} did not arrive whole ({}). The miner may block this sector until it restarts",
                    call.requestId(),
                    e.toString());
            throw e;
        } finally {
            work.end();
        }
    }

    /** Why a call would have to wait for the disk, if it would. */
    Optional<String> trouble() {
        return unsaved.values().stream().findAny().or(() -> diskTrouble);
    }

    /** Tries the disk until it is interrupted, so that the miner hears of a full one before it sends a task. */
    void keepUp() throws InterruptedException {
        Retries retries = new Retries(LOG, time);
        while (true) {
            try {
                store.requireRoom(MAX_BODY_BYTES);
                diskTrouble = Optional.empty();
                if (retries.succeeded()) {
                    LOG.info("{} takes calls again", store.directory());
                }
                time.sleep(DISK_PERIOD);
            } catch (IOException e) {
                diskTrouble = Optional.of(cannotWrite(e));
                retries.pause("the miner is told to send no tasks: " + cannotWrite(e), DISK_PERIOD);
            }
        }
    }

    /** From now on, no call waits for the disk. */
    void stop() {
        stopping = true;
    }

    /** Returns the reason if the call is refused, and then leaves the rest unread. */
    private static @Nullable String receive(
            LotusTask task, RpcHead head, PooledBytes body, InputStream rest, long length) throws IOException {
        try {
            CallInput.sealProof(task, head.first());
        } catch (BadTaskException e) {
            return e.getMessage();
        }
        return length <= MAX_BODY_BYTES && body.fill(rest, MAX_BODY_BYTES) ? null : TOO_LONG;
    }

    /** Returns the reason if the worker stops before the call is on the disk. */
    private Optional<String> save(LotusCall call, PooledBytes body, @Nullable String refusal)
            throws InterruptedException {
        Retries retries = new Retries(LOG, time);
        try {
            while (true) {
                try {
                    if (refusal == null) {
                        store.save(call, body.view());
                    } else {
                        store.saveRefusal(call, refusal);
                    }
                    return Optional.empty();
                } catch (IOException e) {
                    if (stopping) {
                        return Optional.of(cannotWrite(e));
                    }
                    unsaved.put(call, cannotWrite(e));
                    retries.pause(call.requestId() + " waits for its call id: " + cannotWrite(e), DISK_PERIOD);
                }
            }
        } finally {
            unsaved.remove(call);
        }
    }

    private String cannotWrite(IOException failure) {
        return "cannot write to " + store.directory() + ": " + IoText.reason(failure);
    }
}
