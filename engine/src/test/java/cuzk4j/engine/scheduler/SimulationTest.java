package cuzk4j.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.JobResult;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Random hosts, callers and faults around the production scheduler; {@link World} says what is checked. To replay one
 * seed with every event and command printed, pass {@code -Dsimulation.seed=N} to Maven.
 */
class SimulationTest {
    private static final int SEEDS = Integer.getInteger("simulation.seeds", 1000);

    @Test
    void everyJobEndsOnceWithItsOwnProofAndEveryByteComesBack() {
        Long replay = Long.getLong("simulation.seed");
        if (replay != null) {
            run(replay, System.out::println);
            return;
        }
        List<JobResult> results = LongStream.range(0, SEEDS)
                .parallel()
                .mapToObj(seed -> run(seed, _ -> {}))
                .flatMap(List::stream)
                .toList();

        Set<Cause> causes = EnumSet.noneOf(Cause.class);
        for (JobResult result : results) {
            Failure failure = result.failure();
            if (failure != null) {
                causes.add(failure.cause());
            }
        }
        assertThat(causes).isEqualTo(EnumSet.complementOf(EnumSet.of(Cause.INTERNAL)));
        assertThat(results.stream().filter(result -> result.failure() == null).count())
                .isGreaterThan(results.size() / 2);
        assertThat(results).anyMatch(result -> result.failure() == null && result.retries() > 0);
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 0; seed < 10; seed++) {
            assertThat(trace(seed)).isEqualTo(trace(seed));
        }
    }

    private static List<String> trace(long seed) {
        List<String> lines = new ArrayList<>();
        run(seed, step -> lines.add(step.toString().replaceAll("\\[B@\\p{XDigit}+", "")));
        return lines;
    }

    private static List<JobResult> run(long seed, Consumer<Object> trace) {
        try {
            return new RandomDay(seed, trace).run();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("replay with -Dsimulation.seed=" + seed + ": " + e.getMessage(), e);
        }
    }
}
