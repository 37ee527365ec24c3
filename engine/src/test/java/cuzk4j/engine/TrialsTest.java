package cuzk4j.engine;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.filecoin.model.CircuitId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrialsTest {
    private static final List<CircuitId> OUT = List.of(Rig.POREP);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final Trials trials = new Trials();

    @Test
    void thePausesDoubleUpToAnHourAndBeginAgainAfterARecovery() {
        List<Integer> minutes = new ArrayList<>();
        for (int minute = 1; minute < 200; minute++) {
            if (!trials.due(OUT, MINUTE).isEmpty()) {
                minutes.add(minute);
                trials.ended(Rig.POREP);
            }
        }
        assertThat(minutes).containsExactly(1, 3, 7, 15, 31, 63, 123, 183);
        assertThat(trials.due(List.of(), MINUTE)).isEmpty();
        assertThat(trials.due(OUT, MINUTE)).isEqualTo(OUT);
    }

    @Test
    void oneTrialRunsAtATime() {
        trials.hasten(Rig.POREP);
        assertThat(trials.due(OUT, Duration.ZERO)).isEqualTo(OUT);
        trials.hasten(Rig.POREP);
        assertThat(trials.due(OUT, Duration.ofHours(2))).isEmpty();
    }
}
