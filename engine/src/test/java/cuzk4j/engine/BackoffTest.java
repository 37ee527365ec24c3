package cuzk4j.engine;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.filecoin.model.CircuitId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final List<CircuitId> OUT = List.of(Rig.POREP);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final Backoff backoff = new Backoff();

    @Test
    void thePausesDoubleUpToAnHourAndBeginAgainAfterARecovery() {
        List<Integer> minutes = new ArrayList<>();
        for (int minute = 1; minute < 200; minute++) {
            if (!backoff.due(OUT, MINUTE).isEmpty()) {
                minutes.add(minute);
                backoff.ended(Rig.POREP);
            }
        }
        assertThat(minutes).containsExactly(1, 3, 7, 15, 31, 63, 123, 183);
        assertThat(backoff.due(List.of(), MINUTE)).isEmpty();
        assertThat(backoff.due(OUT, MINUTE)).isEqualTo(OUT);
    }

    @Test
    void oneTrialRunsAtATime() {
        backoff.reset(Rig.POREP);
        assertThat(backoff.due(OUT, Duration.ZERO)).isEqualTo(OUT);
        backoff.reset(Rig.POREP);
        assertThat(backoff.due(OUT, Duration.ofHours(2))).isEmpty();
    }
}
