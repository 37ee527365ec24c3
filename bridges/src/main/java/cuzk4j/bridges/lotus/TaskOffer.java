package cuzk4j.bridges.lotus;

import cuzk4j.bridges.task.Capabilities;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.support.TimeSource;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which task types the miner may send: those that the operator allows and the daemon can prove now. The daemon is asked
 * each second, so that the miner never waits for it.
 */
final class TaskOffer {
    private static final Logger LOG = LoggerFactory.getLogger(TaskOffer.class);
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private final DaemonLink daemon;
    private final TimeSource time;
    private final Set<LotusTask> allowed;
    private final Set<LotusTask> enabled;
    private final Map<LotusTask, String> troubles = new EnumMap<>(LotusTask.class);

    /** The types that the miner's scheduler asked for in vain, and for which it may have tasks waiting. */
    private final Set<LotusTask> withheld = EnumSet.noneOf(LotusTask.class);

    private Capabilities capabilities = Capabilities.absent("the daemon has not been asked yet");
    private OptionalLong sectorSize = OptionalLong.empty();

    TaskOffer(DaemonLink daemon, Set<LotusTask> allowed, TimeSource time) {
        this.time = time;
        this.daemon = daemon;
        this.allowed = EnumSet.copyOf(allowed);
        this.enabled = EnumSet.copyOf(allowed);
    }

    /** The answer to the miner's {@code TaskTypes}. */
    synchronized List<LotusTask> types() {
        withheld.addAll(troubles.keySet());
        return enabled.stream().filter(task -> !troubles.containsKey(task)).toList();
    }

    /**
     * Why this heartbeat of the miner is to fail, if it is. The miner looks at its waiting tasks only when something
     * happens, and a worker's return is such an event. So one heartbeat fails when a type is offered again.
     */
    synchronized Optional<String> heartbeatTrouble() {
        boolean none = troubles.keySet().containsAll(allowed);
        if (!none && troubles.keySet().containsAll(withheld)) {
            return Optional.empty();
        }
        withheld.clear();
        return none
                ? troubles.values().stream().findFirst()
                : Optional.of("a task type is offered again; the next heartbeat is good");
    }

    /** Returns false for a type that the operator has ruled out for good. */
    synchronized boolean setEnabled(LotusTask task, boolean wanted) {
        if (wanted && allowed.contains(task)) {
            enabled.add(task);
        } else {
            enabled.remove(task);
        }
        return allowed.contains(task);
    }

    /** The size of the miner's sectors, or empty if it does not say. */
    synchronized void setSectorSize(OptionalLong bytes) {
        sectorSize = bytes;
        update(capabilities);
    }

    void refresh() throws InterruptedException {
        Capabilities now = daemon.capabilities();
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        update(now);
    }

    /** Runs until it is interrupted. */
    void keepUp() throws InterruptedException {
        while (true) {
            time.sleep(PERIOD);
            refresh();
        }
    }

    private synchronized void update(Capabilities now) {
        capabilities = now;
        for (LotusTask task : allowed) {
            Optional<String> trouble = now.trouble(task.proofKind, sectorSize);
            if (trouble.isEmpty() && troubles.remove(task) != null) {
                LOG.info("{} is offered to the miner", task.method);
            } else if (trouble.isPresent() && !trouble.get().equals(troubles.put(task, trouble.get()))) {
                LOG.warn("{} is not offered to the miner: {}", task.method, trouble.get());
            }
        }
    }
}
