package cuzk4j.bridges.lotus;

import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.PooledBytes;
import cuzk4j.bridges.task.Retries;
import cuzk4j.support.IoText;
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

    private final CallStore store;
    private final CallRunner runner;
    private final OpenWork work;
    private final Map<LotusCall, String> unsaved = new ConcurrentHashMap<>();

    CallIntake(CallStore store, CallRunner runner, OpenWork work) {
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
        work.begin();
        try {
            LotusCall call = LotusCall.begin(task, head.first());
            save(call, body, receive(task, head, body, rest, length));
            LOG.info("{} is call {}", call.requestId(), call.id());
            runner.start(call);
            return call;
        } finally {
            work.end();
        }
    }

    Optional<String> trouble() {
        return unsaved.values().stream().findAny();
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

    private void save(LotusCall call, PooledBytes body, @Nullable String refusal) throws InterruptedException {
        Retries retries = new Retries(LOG);
        try {
            while (true) {
                try {
                    if (refusal == null) {
                        store.save(call, body.view());
                    } else {
                        store.saveRefusal(call, refusal);
                    }
                    return;
                } catch (IOException e) {
                    String reason = "cannot write to " + store.directory() + ": " + IoText.reason(e);
                    unsaved.put(call, reason);
                    retries.pause(call.requestId() + " waits for its call id: " + reason, Duration.ofSeconds(5));
                }
            }
        } finally {
            unsaved.remove(call);
        }
    }
}
