package cuzk4j.server.wire;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk.control.v1.CardReport;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.FailureCause;
import cuzk.control.v1.JobReport;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Snapshot;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The engine's constants go onto the wire by their names, which the compiler does not check. */
class WireNamesTest {
    @Test
    void theProtocolHasEveryConstantOfTheEngine() {
        assertThat(names(FailureCause.values())).containsAll(names(Failure.Cause.values()));
        assertThat(names(DaemonStatus.Phase.values())).containsAll(names(Snapshot.Phase.values()));
        assertThat(names(CardReport.State.values())).containsAll(names(Snapshot.CardState.values()));
        assertThat(names(JobReport.Wait.values())).containsAll(names(Snapshot.Wait.values()));
        assertThat(names(JobReport.State.values())).containsAll(names(Outcome.values()));
        assertThat(names(cuzk.v1.Priority.values())).containsAll(names(Priority.values()));
        assertThat(names(DaemonStatus.Health.values()))
                .map(name -> name.replace("HEALTH_", ""))
                .containsAll(names(Health.State.values()));
    }

    private static List<String> names(Enum<?>[] constants) {
        return Stream.of(constants).map(Enum::name).toList();
    }
}
