package cuzk4j.bridges.lotus;

import cuzk4j.bridges.rpc.RpcFault;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * What the miner's heartbeat, {@code Session}, is told. Our id keeps tasks coming, an error stops them until the next
 * good answer, and the zero id makes the miner drop this worker.
 */
final class WorkerSession {
    private static final UUID CLOSED = new UUID(0, 0);

    private final UUID id = UUID.randomUUID();
    private final Supplier<Optional<String>> trouble;
    private final AtomicBoolean registering = new AtomicBoolean();
    private final CountDownLatch closeSeen = new CountDownLatch(1);
    private volatile boolean enabled = true;
    private volatile boolean closed;
    private volatile boolean watched;

    /** @param trouble says, without waiting, why new tasks had better go elsewhere */
    WorkerSession(Supplier<Optional<String>> trouble) {
        this.trouble = trouble;
    }

    UUID id() {
        return closed ? CLOSED : id;
    }

    UUID heartbeat() throws RpcFault {
        watched = true;
        if (closed) {
            closeSeen.countDown();
            return CLOSED;
        }
        Optional<String> reason = enabled ? trouble.get() : Optional.of("worker disabled");
        if (registering.getAndSet(false) || reason.isEmpty()) {
            return id;
        }
        throw RpcFault.ofMethod(reason.get());
    }

    /** The miner learns our id by one heartbeat while we register, and an error there would fail the registration. */
    void expectRegistration(boolean expected) {
        registering.set(expected);
    }

    boolean isEnabled() {
        return enabled;
    }

    void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    /** Waits until the miner knows that this worker has closed, unless it never knew of it. */
    void awaitFarewell(Duration limit) throws InterruptedException {
        if (watched) {
            var _ = closeSeen.await(limit.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
