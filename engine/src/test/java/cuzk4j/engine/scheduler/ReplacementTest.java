package cuzk4j.engine.scheduler;

import static cuzk4j.engine.scheduler.World.config;
import static cuzk4j.filecoin.model.ProofKind.POREP;
import static cuzk4j.filecoin.model.ProofKind.WINDOW_POST;
import static cuzk4j.filecoin.model.ProofKind.WINNING_POST;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.scheduler.World.Call;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Files that change under a loaded key, and prepared keys that fail, in simulated time. */
class ReplacementTest {
    private final World world = new World(config(64), 1);
    private final SimulatedCard card = world.cards.getFirst();

    private static void assertFirstAttemptProves(World world, ProofKind kind, String content) {
        Call call = world.prove(kind, content);
        world.runUntil(call::done);
        assertThat(call.completed()).isTrue();
        assertThat(requireNonNull(call.result).retries()).isZero();
    }

    private void load(ProofKind kind) {
        world.preload(kind);
        world.settle();
    }

    private void proveSamples() {
        world.proveSamples();
        world.settle();
    }

    private boolean servesPrepared() {
        assertThat(world.snapshot().keys()).hasSize(1);
        return world.snapshot().keys().getFirst().prepared();
    }

    @ParameterizedTest
    @EnumSource(ProofKind.class)
    void aKeyOutlivesASuccessorThatFailsAndYieldsToOneThatProves(ProofKind kind) {
        load(kind);
        Set<Long> good = Set.copyOf(card.keys.keySet());
        world.physics.damagedFiles.add(Physics.circuit(kind));
        world.changeFiles(kind);
        for (int i = 0; world.fault(kind).isEmpty(); i++) {
            assertFirstAttemptProves(world, kind, "during" + i);
            world.runFor(Duration.ofSeconds(3));
        }
        assertFirstAttemptProves(world, kind, "after");
        world.settle();
        assertThat(card.keys.keySet()).isEqualTo(good);
        assertThat(world.fault(kind)).contains(CircuitFault.Kind.SUCCESSOR_FAILED);

        world.physics.damagedFiles.clear();
        world.changeFiles(kind);
        world.settle();
        assertThat(card.keys.keySet()).hasSize(1).doesNotContainAnyElementsOf(good);
        assertThat(world.fault(kind)).isEmpty();
    }

    @Test
    void aSuccessorWithNoRoomBesideItsPredecessorDoesNotEvictIt() {
        card.capacity = SimulatedCard.ONE_KEY_BYTES;
        load(POREP);
        world.prepare(POREP);
        world.settle();
        assertThat(servesPrepared()).isFalse();
        assertThat(world.fault(POREP)).contains(CircuitFault.Kind.SUCCESSOR_FAILED);

        assertThat(world.snapshot().problems())
                .singleElement()
                .matches(problem -> !problem.critical() && problem.remedy().endsWith("cuzk4j evict porep-32g"));

        world.evict(POREP);
        assertFirstAttemptProves(world, POREP, "porep");
        assertThat(servesPrepared()).isTrue();
        assertThat(world.fault(POREP)).isEmpty();
    }

    @Test
    void aCardWithNoRoomForTheTrialGetsTheSuccessorAfterIt() {
        World two = new World(config(64), 2);
        two.cards.getFirst().capacity = SimulatedCard.ONE_KEY_BYTES;
        two.preload(POREP);
        two.settle();
        two.prepare(POREP);
        two.settle();

        assertThat(two.snapshot().keys()).hasSize(2).allMatch(Snapshot.KeyStatus::prepared);
    }

    @Test
    void everyCardGetsTheSuccessorOfAPreloadedKeyAndWinningPostNeverWaitsForIt() {
        World two = new World(config(64), 2);
        two.preload(WINNING_POST);
        two.settle();
        two.changeFiles(WINNING_POST);
        for (int i = 0; i < 30; i++) {
            long sent = two.agenda.now();
            assertFirstAttemptProves(two, WINNING_POST, "winning" + i);
            assertThat(Duration.ofNanos(two.agenda.now() - sent)).isLessThan(Duration.ofMillis(150));
        }
        two.settle();
        assertThat(two.cards).allMatch(each -> each.loads.size() == 2 && each.keys.size() == 1);
    }

    /** {@link SimulatedHost} fails the test if two passes of different formats are joined. */
    @Test
    void aPreparedKeyThatArrivesUnderSteadySealingTakesOverAndCostsNoAttempt() {
        World two = new World(config(64), 2);
        two.proveMany(POREP, 2);
        two.runUntil(() -> two.cards.getFirst().begun.size() == 3);
        two.prepare(POREP);
        List<Call> later = List.of(two.prove(POREP, "a"), two.prove(POREP, "b"), two.prove(POREP, "c"));
        two.settle();

        assertThat(later).allMatch(Call::completed);
        assertThat(two.ended).allMatch(result -> result.retries() == 0);
        assertThat(two.snapshot().keys()).isNotEmpty().allMatch(Snapshot.KeyStatus::prepared);
    }

    @Test
    void aBadPreparedKeyCostsNoJobAndIsRejectedWhenItFailsASampleToo() {
        world.physics.damagedPreparedFiles.add(Physics.circuit(POREP));
        world.prepare(POREP);
        Call porep = world.prove(POREP, "porep");
        world.settle();
        assertThat(porep.completed()).isTrue();
        assertThat(world.physics.preparedFiles).isNotEmpty();

        proveSamples();
        assertThat(world.physics.preparedFiles).isEmpty();
        assertThat(servesPrepared()).isFalse();
        assertThat(world.snapshot().cards().getFirst().faults()).isZero();
    }

    @Test
    void aGoodPreparedKeyComesBackAfterTheCardsErrors() {
        world.prepare(WINDOW_POST);
        for (int round = 0; round < 3; round++) {
            card.quotientFailures.addAll(Collections.nCopies(3, new Failure(Cause.CARD, "a launch failed")));
            Call window = world.prove(WINDOW_POST, "window" + round);
            world.settle();
            assertThat(window.completed()).isTrue();
            assertThat(servesPrepared()).isFalse();

            proveSamples();
            assertThat(servesPrepared()).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CARD", "PARAMETERS"})
    void aGoodPreparedKeyIsNotRejectedWhenThePlainOneFailsToo(Cause culprit) {
        world.prepare(WINDOW_POST);
        card.wrong = culprit == Cause.CARD;
        if (culprit == Cause.PARAMETERS) {
            world.physics.damagedFiles.add(Physics.circuit(WINDOW_POST));
        }
        for (int round = 0; round < 3; round++) {
            Call window = world.prove(WINDOW_POST, "window" + round);
            world.settle();
            assertThat(window.failure().cause()).isEqualTo(culprit);
        }

        card.wrong = false;
        world.physics.damagedFiles.clear();
        proveSamples();
        proveSamples();
        assertThat(servesPrepared()).isTrue();
        assertThat(world.fault(WINDOW_POST)).isEmpty();
    }
}
