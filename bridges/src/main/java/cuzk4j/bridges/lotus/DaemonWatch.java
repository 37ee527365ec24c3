package cuzk4j.bridges.lotus;

import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.bridges.task.Retries;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the daemon each second whether it serves, so that the miner's heartbeat never waits for it. */
final class DaemonWatch {
    private static final Logger LOG = LoggerFactory.getLogger(DaemonWatch.class);
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private final DaemonLink daemon;
    private volatile Optional<String> trouble = Optional.empty();

    DaemonWatch(DaemonLink daemon) {
        this.daemon = daemon;
    }

    Optional<String> trouble() {
        return trouble;
    }

    /** Runs until it is interrupted. */
    void keepUp() throws InterruptedException {
        Retries retries = new Retries(LOG);
        while (true) {
            Optional<String> found = daemon.trouble();
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            trouble = found;
            if (found.isPresent()) {
                retries.pause("the miner is told to send no tasks: " + found.get(), PERIOD);
            } else {
                if (retries.succeeded()) {
                    LOG.info("the daemon serves, so the miner may send tasks");
                }
                Thread.sleep(PERIOD);
            }
        }
    }
}
