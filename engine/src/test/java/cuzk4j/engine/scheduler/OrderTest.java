package cuzk4j.engine.scheduler;

import static cuzk4j.engine.scheduler.World.config;
import static cuzk4j.engine.scheduler.World.digest;
import static cuzk4j.filecoin.model.ProofKind.POREP;
import static cuzk4j.filecoin.model.ProofKind.SNAP;
import static cuzk4j.filecoin.model.ProofKind.WINDOW_POST;
import static cuzk4j.filecoin.model.ProofKind.WINNING_POST;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.engine.scheduler.Submission.Origin;
import cuzk4j.engine.scheduler.World.Call;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who gets the card when, in simulated time. */
class OrderTest {
    private static World warm(EngineConfig config, int cards) {
        World world = new World(config, cards);
        List.of(WINNING_POST, POREP, WINDOW_POST).forEach(world::preload);
        world.settle();
        return world;
    }

    private static long firstPass(World world, String content) {
        return world.cards.getFirst().begun.stream()
                .filter(pass -> pass.jobs().contains(digest(content)))
                .findFirst()
                .orElseThrow()
                .at();
    }

    private static List<Integer> groups(World world) {
        return world.cards.stream()
                .flatMap(card -> card.begun.stream())
                .filter(pass -> pass.stage() == Stage.SUMS)
                .map(pass -> pass.jobs().size())
                .toList();
    }

    @Test
    void theCardNeverWaitsUnderLoadAndEachSectorHasOneSumsPass() {
        World world = warm(config(64), 1);
        List<Call> calls = world.proveMany(POREP, 10);
        world.settle();

        SimulatedCard card = world.cards.getFirst();
        long lastPassEnds = card.begun.getLast().at() + world.physics.nanos(700);
        assertThat(card.busyNanos)
                .isEqualTo(lastPassEnds - card.begun.getFirst().at());
        assertThat(groups(world)).hasSize(10).containsOnly(10);
        assertThat(calls).allMatch(Call::completed).map(call -> call.endedAt).isSorted();
        assertThat(world.host.buffers.values().stream().filter(memory -> memory.bytes == 70 * Physics.MIB))
                .hasSize(11);
    }

    @Test
    void winningPostWaitsForNothingUnderAFlood() {
        World world = warm(config(64), 1);
        world.proveMany(POREP, 80);
        world.prove(WINDOW_POST, "window");
        world.runFor(Duration.ofMillis(3500));
        long sent = world.agenda.now();
        Call winning = world.prove(WINNING_POST, "winning");
        world.runUntil(winning::done);

        assertThat(winning.completed()).isTrue();
        assertThat(Duration.ofNanos(winning.endedAt - sent)).isLessThan(Duration.ofMillis(100));
    }

    @Test
    void windowPostTakesOverAtATaskBoundaryAndSealingFillsTheTimeUntilThen() {
        World world = warm(config(64), 1);
        world.proveMany(POREP, 10);
        world.runFor(Duration.ofSeconds(3));
        long sent = world.agenda.now();
        Call window = world.prove(WINDOW_POST, "window");
        world.runUntil(window::done);

        Duration onTheHost = Duration.ofMillis(1750);
        long begun = firstPass(world, "window");
        assertThat(Duration.ofNanos(begun - sent)).isBetween(onTheHost, onTheHost.plusMillis(700));
        assertThat(world.cards.getFirst().begun)
                .anyMatch(pass -> pass.at() > sent && pass.at() < begun)
                .filteredOn(pass -> pass.at() > begun && pass.at() < window.endedAt - 100_000_000)
                .allMatch(pass -> pass.jobs().equals(List.of(digest("window"))));
    }

    /** Decoding and checking take 1.5 s, and the witness 1 s. */
    @ParameterizedTest
    @CsvSource({"true, 1750", "false, 2500"})
    void windowPostBeginsOnAQuarterOfItsWitnessIfTheCardCanFollow(boolean follows, long millis) {
        World world = new World(config(64), 1);
        world.physics.cardsFollowWitness = follows;
        world.preload(WINDOW_POST);
        world.settle();
        long sent = world.agenda.now();
        Call window = world.prove(WINDOW_POST, "window");
        world.runUntil(window::done);

        assertThat(window.completed()).isTrue();
        assertThat(Duration.ofNanos(firstPass(world, "window") - sent)).isEqualTo(Duration.ofMillis(millis));
    }

    @Test
    void aWitnessThatFailsUnderAPassFreesTheCardAlsoAfterItsBufferWasClaimed() {
        World world = new World(config(8), 1);
        world.preload(WINDOW_POST);
        world.settle();
        Call broken = world.prove(WINDOW_POST, SimulatedHost.INVALID);
        world.runFor(Duration.ofMillis(500));
        Call next = world.submit("next", "next", WINDOW_POST, Priority.CRITICAL, Origin.WAITING);
        world.runFor(Duration.ofMillis(1800));
        assertThat(groups(world)).containsExactly(1);
        assertThat(world.host.buffers).hasSize(1);
        world.settle();

        assertThat(broken.failure().cause()).isEqualTo(Failure.Cause.INPUT);
        assertThat(next.completed()).isTrue();
    }

    @Test
    void aLoadYieldsToMoreUrgentWorkAndIsNotBegunTwice() {
        World world = warm(config(200), 1);
        world.evict(POREP);
        world.settle();
        Call porep = world.prove(POREP, "porep");
        world.runFor(Duration.ofSeconds(5));
        Call window = world.prove(WINDOW_POST, "window");
        world.runFor(Duration.ofSeconds(6));
        assertThat(window.completed()).isTrue();
        world.settle();

        assertThat(porep.completed()).isTrue();
        assertThat(world.cards.getFirst().loads)
                .filteredOn(Physics.circuit(POREP)::equals)
                .hasSize(2);
    }

    @Test
    void equalPrioritiesEndInOrderOfArrivalWhateverTheDurations() {
        for (int seed = 0; seed < 20; seed++) {
            Physics physics = new Physics(seed);
            physics.jitter = true;
            physics.fromFiles = true;
            World world = new World(
                    config(200).with(Setting.MAX_BATCH_SIZE, 1 + seed % 3), physics, List.of(World.ALL_KINDS));
            List.of(POREP, SNAP, WINDOW_POST).forEach(world::preload);
            world.settle();
            List<Call> calls = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                ProofKind kind = List.of(POREP, POREP, SNAP, WINDOW_POST).get(physics.random.nextInt(4));
                calls.add(world.submit("job" + i, "job" + i, kind, Priority.NORMAL, Origin.WAITING));
            }
            world.settle();
            assertThat(calls).allMatch(Call::completed);
            assertThat(world.ended).map(JobResult::jobId).isSorted();
        }
    }

    @Test
    void aMoreUrgentCallerLiftsTheJobThatItJoins() {
        World world = warm(config(64), 1);
        world.proveMany(POREP, 5);
        world.runFor(Duration.ofSeconds(2));
        Call lifted = world.submit("porep4", "porep4", POREP, Priority.HIGH, Origin.WAITING);
        world.settle();

        assertThat(lifted.admission.queuePosition()).isZero();
        assertThat(world.ended.getFirst().jobId()).isEqualTo("porep4");
    }

    @Test
    void queuedSectorsShareFullPassesButALoneOneDoesNotWait() {
        World world = warm(config(64).with(Setting.MAX_BATCH_SIZE, 4), 1);
        Call alone = world.prove(POREP, "alone");
        world.settle();
        assertThat(requireNonNull(alone.result).timings().total()).isLessThan(Duration.ofSeconds(8));

        world.proveMany(POREP, 8);
        world.settle();
        assertThat(groups(world)).containsExactly(10, 16, 16, 16, 16, 16);
    }

    @Test
    void aCardServesOnlyItsKinds() {
        World world = new World(config(200), new Physics(0), List.of(Set.of(POREP), Set.of(WINNING_POST)));
        List<Call> served = List.of(world.prove(POREP, "porep"), world.prove(WINNING_POST, "winning"));
        Call snap = world.prove(SNAP, "snap");
        world.settle();

        assertThat(served).allMatch(Call::completed);
        assertThat(world.cards.get(0).loads).containsExactly(Physics.circuit(POREP));
        assertThat(world.cards.get(1).loads).containsExactly(Physics.circuit(WINNING_POST));
        assertThat(snap.failure().message()).isEqualTo("no card is configured to serve SnapDeals");
    }

    @Test
    void cardsSplitOneJobButOnlyOneLoadsForASinglePartition() {
        World world = new World(config(200), 2);
        Call porep = world.prove(POREP, "porep");
        world.settle();
        assertThat(porep.completed()).isTrue();
        assertThat(world.cards).allMatch(card -> card.begun.size() >= 5);

        world.prove(WINDOW_POST, "window");
        world.settle();
        assertThat(world.loaded()).containsOnlyOnce(Physics.circuit(WINDOW_POST));
    }
}
