package cuzk4j.engine.scheduler;

import static cuzk4j.engine.scheduler.World.config;
import static cuzk4j.filecoin.model.ProofKind.POREP;
import static cuzk4j.filecoin.model.ProofKind.SNAP;
import static cuzk4j.filecoin.model.ProofKind.WINDOW_POST;
import static cuzk4j.filecoin.model.ProofKind.WINNING_POST;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertFalse;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.scheduler.World.Call;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Wrong answers, lost cards and the end of service, in simulated time. */
class RecoveryTest {
    private static Snapshot.CardState state(World world, int card) {
        return world.snapshot().cards().get(card).state();
    }

    @Test
    void aCardThatPassesItsTestButProvesWronglyIsTakenOutAndNoJobIsLost() {
        for (int bad = 0; bad < 2; bad++) {
            World world = new World(config(64), 2);
            world.cards.get(bad).wrong = true;
            List<Call> calls = world.proveMany(POREP, 6);
            world.settle();

            assertThat(calls).allMatch(Call::completed);
            assertThat(requireNonNull(calls.getFirst().result).retries()).isPositive();
            assertThat(state(world, bad)).isEqualTo(Snapshot.CardState.OUT);
            assertThat(state(world, 1 - bad)).isEqualTo(Snapshot.CardState.IDLE);
        }
    }

    @Test
    void aLostCardsWorkGoesToTheOther() {
        World world = new World(config(64), 2);
        List<Call> calls = world.proveMany(POREP, 2);
        world.runUntil(() -> world.cards.get(1).begun.size() == 3);
        world.post(new Event.CardLost(1, "it stopped answering"));
        world.settle();

        assertThat(calls).allMatch(Call::completed);
        assertThat(world.notices(Command.Fatal.class)).isEmpty();
    }

    @Test
    void aPostEndsOnCardsThatStutterInTurn() {
        World world = new World(config(64), 2);
        world.preload(WINDOW_POST);
        world.settle();
        Call post = world.prove(WINDOW_POST, "post");
        for (int turn = 0; turn < 2000 && post.result == null; turn++) {
            world.post(new Event.CardUnresponsive(turn % 2, true));
            world.runFor(Duration.ofMillis(100));
            world.post(new Event.CardUnresponsive(turn % 2, false));
        }

        assertThat(post.completed()).isTrue();
    }

    @Test
    void losingTheOnlyCardOfOneKindIsFatal() {
        World world = new World(config(64), new Physics(0), List.of(Set.of(POREP), Set.of(WINNING_POST)));
        Call porep = world.prove(POREP, "porep");
        world.post(new Event.CardLost(1, "it fell off the bus"));

        assertThat(porep.failure().message())
                .isEqualTo("no working card is left for WinningPoSt (card 1: it fell off the bus)");
        assertThat(world.notices(Command.Fatal.class)).hasSize(1);
    }

    @Test
    void aBrokenConstraintBlamesTheInputWithoutAReload() {
        World world = new World(config(64), 1);
        Call bad = world.prove(POREP, SimulatedHost.UNSATISFIED);
        Call good = world.prove(POREP, "good");
        world.settle();

        assertThat(bad.failure().message()).startsWith("the input is at fault").endsWith("row 7");
        assertThat(good.completed()).isTrue();
        assertThat(world.snapshot().cards().getFirst().faults()).isZero();
        assertThat(world.snapshot().unavailable()).isEmpty();
        assertThat(world.cards.getFirst().loads).hasSize(1);
    }

    @Test
    void oneBrokenRowAfterAnotherFailureIsNotHeldAgainstTheInput() {
        World world = new World(config(64), 1);
        world.cards
                .getFirst()
                .quotientFailures
                .addAll(List.of(new Failure(Cause.CARD, "a launch failed"), new Failure(Cause.INPUT, "row 7")));
        Call window = world.prove(WINDOW_POST, "window");
        world.settle();

        assertThat(window.completed()).isTrue();
        assertThat(requireNonNull(window.result).retries()).isEqualTo(2);
    }

    @Test
    void anInputThatHasOnceSatisfiedEveryRowIsNeverBlamed() {
        World world = new World(config(64), 1);
        SimulatedCard card = world.cards.getFirst();
        card.wrong = true;
        Call window = world.prove(WINDOW_POST, "window");
        world.runUntil(() -> !world.notices(Command.Warn.class).isEmpty());
        card.quotientFailures.addAll(List.of(new Failure(Cause.INPUT, "row 7"), new Failure(Cause.INPUT, "row 9")));
        world.settle();

        assertThat(window.failure().cause()).isEqualTo(Cause.INTERNAL);
        assertThat(window.failure().message()).contains("row 9", "the host's memory may be faulty");
    }

    @Test
    void aPreloadedKeyThatCannotMoveItsBasesIsLoadedAgain() {
        World world = new World(config(64), 1);
        world.preload(POREP);
        world.settle();
        long key = world.cards.getFirst().keys.keySet().iterator().next();
        world.post(new Event.KeyFailed(key, new Failure(Cause.PARAMETERS, "a read error")));
        world.settle();

        assertThat(world.notices(Command.Warn.class))
                .singleElement()
                .matches(warn -> warn.message().endsWith("a read error"));
        assertThat(world.cards.getFirst().keys).hasSize(1).doesNotContainKey(key);
    }

    @Test
    void theLastAttemptWaitsUntilEveryCardHasDroppedItsKey() {
        World world = new World(config(200), 2);
        world.physics.damagedFiles.add(Physics.circuit(WINDOW_POST));
        world.preload(WINDOW_POST);
        world.settle();
        world.physics.damagedFiles.clear();
        world.trace = step -> assertFalse(step instanceof Event.Loading
                && world.cards.stream()
                        .flatMap(card -> card.keys.values().stream())
                        .anyMatch(key -> key.damaged));
        Call window = world.prove(WINDOW_POST, "window");
        world.settle();
        assertThat(window.completed()).isTrue();
        assertThat(requireNonNull(window.result).retries()).isEqualTo(2);
    }

    @Test
    void wrongProofsOnTheLastCardHoldTheirCircuitsJobsForAMinuteAndNotTheDaemon() {
        World world = new World(config(64), 1);
        world.cards.getFirst().wrong = true;
        Call wrong = world.prove(POREP, "wrong");
        world.runUntil(wrong::done);
        world.cards.getFirst().wrong = false;
        Call held = world.prove(POREP, "held");
        Call winning = world.prove(WINNING_POST, "winning");
        world.runFor(Duration.ofSeconds(50));

        assertThat(wrong.failure().message()).startsWith("the card is at fault");
        assertThat(world.snapshot().jobs()).map(Snapshot.JobStatus::waitingFor).containsExactly(Snapshot.Wait.CIRCUIT);
        assertThat(winning.completed()).isTrue();
        assertThat(world.snapshot().unavailable()).containsOnlyKeys(Physics.circuit(POREP));

        world.settle();
        assertThat(held.completed()).isTrue();
        assertThat(world.snapshot().unavailable()).isEmpty();
    }

    /** {@link SimulatedHost} fails the test if a buffer that is being read is freed or filled. */
    @Test
    void aLostCardKeepsTheBuffersThatItReadsUntilItIsQuiet() {
        World world = new World(config(200), 2);
        world.preload(WINDOW_POST);
        Call window = world.prove(WINDOW_POST, "window");
        world.runUntil(() -> !world.cards.getFirst().begun.isEmpty());
        world.post(new Event.CardLost(0, "it stopped answering"));
        world.enable(0);
        world.runFor(Duration.ofSeconds(4));
        assertThat(world.host.buffers.values()).anyMatch(memory -> memory.quarantined);
        assertThat(world.notices(Command.RequestFailed.class))
                .singleElement()
                .matches(failed -> failed.failure().message().contains("still does not answer"));
        world.settle();
        assertThat(window.completed()).isTrue();
        assertThat(world.host.buffers.values()).noneMatch(memory -> memory.quarantined);
    }

    @Test
    void drainingFinishesBegunSectorsAnswersTheRestAndStillServesPost() {
        World world = new World(config(64), 1);
        List<Call> sealing = world.proveMany(POREP, 4);
        world.runUntil(() -> !world.cards.getFirst().begun.isEmpty());
        world.post(new Event.Drain());
        assertThat(sealing.getLast().failure().cause()).isEqualTo(Cause.SHUTDOWN);
        assertThat(world.prove(SNAP, "late").failure().cause()).isEqualTo(Cause.SHUTDOWN);
        assertThat(world.notices(Command.Drained.class)).isEmpty();
        world.settle();
        assertThat(sealing.getFirst().completed()).isTrue();
        assertThat(world.notices(Command.Drained.class)).hasSize(1);

        Call winning = world.prove(WINNING_POST, "winning");
        world.settle();
        assertThat(winning.completed()).isTrue();
    }

    @Test
    void theDrainTimeoutEndsSealingButNotPost() {
        World world = new World(config(200).with(Setting.DRAIN_TIMEOUT, Duration.ofSeconds(2)), 1);
        Call porep = world.prove(POREP, "porep");
        world.runUntil(() -> !world.cards.getFirst().begun.isEmpty());
        Call window = world.prove(WINDOW_POST, "window");
        world.post(new Event.Drain());
        world.runFor(Duration.ofSeconds(3));
        assertThat(porep.failure().cause()).isEqualTo(Cause.SHUTDOWN);
        assertThat(world.notices(Command.Drained.class)).hasSize(1);

        world.settle();
        assertThat(window.completed()).isTrue();
    }
}
