package cuzk4j.server;

import static cuzk4j.server.WireRequests.snap;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.client.DaemonClient;
import cuzk4j.engine.model.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaxPendingTest {
    /** The scheduler's tests have the times. This one shows that calls are counted by their connection. */
    @Test
    void onlyAConnectionWhosePlacesAreAllTakenGivesUpASealingAttempt(@TempDir Path directory) throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("scheduler.max_pending", "2"));
                DaemonClient sealer =
                        DaemonClient.connect(daemon.daemon.address().toString())) {
            daemon.client.pause(false);
            Future<?> alone = sealer.proveAsync(snap(1));
            Waiting.until(() -> daemon.daemon.engine().snapshot().jobs().size() == 1);
            List<Future<?>> full = List.of(daemon.client.proveAsync(snap(3)), daemon.client.proveAsync(snap(4)));

            daemon.time().skipUntil(() -> full.stream().anyMatch(Future::isDone));
            Snapshot now = daemon.daemon.engine().snapshot();
            assertThat(alone).isNotDone();
            assertThat(now.jobs()).hasSize(2);
            assertThat(now.problems()).anyMatch(problem -> problem.reason().contains("so that a PoSt can be sent"));
        }
    }
}
