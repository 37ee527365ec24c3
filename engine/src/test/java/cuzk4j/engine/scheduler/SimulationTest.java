package cuzk4j.engine.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random hosts, callers and faults around the production scheduler; {@link World} says what is checked. To replay one
 * seed with every event and command printed, pass {@code -Dsimulation.seed=N} to Maven. For a longer run, pass
 * {@code -Dsimulation.seeds=N}.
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
        Map<String, Long> outcomes = LongStream.range(0, SEEDS)
                .parallel()
                .mapToObj(seed -> run(seed, _ -> {}))
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(SimulationTest::outcome, TreeMap::new, Collectors.counting()));
        System.out.println(SEEDS + " seeds: " + outcomes);
        assertThat(outcomes)
                .containsOnlyKeys(
                        "proved",
                        "proved again",
                        "INPUT",
                        "PARAMETERS",
                        "CARD",
                        "MEMORY",
                        "OVERLOADED",
                        "SHUTDOWN",
                        "CANCELLED");
        assertThat(outcomes.get("proved"))
                .isGreaterThan(
                        outcomes.values().stream().mapToLong(Long::longValue).sum() / 3);
    }

    @Test
    @Tag("slow")
    void aSeedReplaysExactly() {
        for (long seed = 0; seed < 10; seed++) {
            assertThat(trace(seed)).isEqualTo(trace(seed));
        }
    }

    private static String outcome(JobResult result) {
        Failure failure = result.failure();
        if (failure != null) {
            return failure.cause().name();
        }
        return result.retries() == 0 ? "proved" : "proved again";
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
