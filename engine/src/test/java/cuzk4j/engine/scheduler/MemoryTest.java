package cuzk4j.engine.scheduler;

import static cuzk4j.engine.scheduler.World.config;
import static cuzk4j.filecoin.model.ProofKind.POREP;
import static cuzk4j.filecoin.model.ProofKind.SNAP;
import static cuzk4j.filecoin.model.ProofKind.WINDOW_POST;
import static cuzk4j.filecoin.model.ProofKind.WINNING_POST;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Evicted;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.engine.scheduler.World.Call;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who is evicted for whom. {@link World} checks the budget throughout. */
class MemoryTest {
    private static World withCards(EngineConfig.Builder config, int cards, long gibibytesEach) {
        World world = new World(config, cards);
        world.cards.forEach(card -> card.capacity = gibibytesEach * Physics.GIB);
        return world;
    }

    @Test
    void aJobThatCanNeverFitEvictsNothing() {
        World world = withCards(config(16), 1, 34);
        world.preload(SNAP);
        world.settle();
        Call window = world.prove(WINDOW_POST, "window");
        world.settle();

        assertThat(window.failure().cause()).isEqualTo(Cause.MEMORY);
        assertThat(world.loaded()).containsExactly(Physics.circuit(SNAP));
    }

    @Test
    void theRefusalNamesTheBudgetThatWouldDo() {
        World world = withCards(config(16), 1, 24);
        Call window = world.prove(WINDOW_POST, "window");
        world.settle();
        assertThat(window.failure().message())
                .isEqualTo("wpost-32g needs a memory budget of 33285996544 bytes (31.00 GiB),"
                        + " but the budget is 17179869184 bytes (16.00 GiB)");

        World larger = withCards(config(31), 1, 24);
        Call again = larger.prove(WINDOW_POST, "window");
        larger.settle();
        assertThat(again.completed()).isTrue();
    }

    @Test
    void withRoomForOneKeyAlternatingKindsAllFinishAndWinningPostStays() {
        World world = withCards(config(48), 1, 8);
        world.preload(WINNING_POST);
        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            calls.add(world.prove(POREP, "porep" + i));
            calls.add(world.prove(SNAP, "snap" + i));
        }
        world.settle();

        assertThat(calls).allMatch(Call::completed);
        assertThat(world.cards.getFirst().loads).hasSize(7).containsOnlyOnce(Physics.circuit(WINNING_POST));
        assertThat(world.loaded()).containsExactly(Physics.circuit(WINNING_POST), Physics.circuit(SNAP));
    }

    @Test
    void windowPostTakesTheMemoryOfARunningSectorWhichKeepsItsFinishedPasses() {
        World world = withCards(config(48), 1, 8);
        Call porep = world.prove(POREP, "porep");
        world.runUntil(() -> world.cards.getFirst().begun.size() == 4);
        Call window = world.prove(WINDOW_POST, "window");
        world.settle();

        assertThat(window.completed() && porep.completed()).isTrue();
        assertThat(window.endedAt).isLessThan(porep.endedAt);
        assertThat(world.cards.getFirst().begun)
                .filteredOn(pass -> pass.stage() == Stage.QUOTIENT)
                .hasSize(11);
    }

    @Test
    void aSecondKeyIsStreamedBesideOneInUseButDisplacesOneLongUnused() {
        for (int idleMinutes : new int[] {1, 6}) {
            World world = new World(config(200), 1);
            world.prove(POREP, "porep");
            world.settle();
            world.runFor(Duration.ofMinutes(idleMinutes));
            world.prove(WINDOW_POST, "window");
            world.settle();

            assertThat(world.loaded()).hasSize(idleMinutes == 1 ? 2 : 1);
            assertThat(world.snapshot().memory().parameterBytes()).isEqualTo(idleMinutes == 1 ? 19 * Physics.GIB : 0);
        }
    }

    @Test
    void oneHostCopyServesAllCards() {
        World world = withCards(config(24), 4, 24);
        Call porep = world.prove(POREP, "porep");
        world.settle();

        assertThat(porep.completed()).isTrue();
        assertThat(world.loaded()).hasSize(4);
        assertThat(world.snapshot().memory().parameterBytes()).isEqualTo(17 * Physics.GIB);
    }

    @Test
    void anIdleCardGivesBackAllButWinningPost() {
        World world = new World(config(64).releaseCardAfter(Duration.ofMinutes(1)), 1);
        world.preload(WINNING_POST);
        world.preload(POREP);
        world.settle();
        world.runFor(Duration.ofSeconds(58));
        assertThat(world.loaded()).hasSize(2);
        world.runFor(Duration.ofSeconds(4));

        assertThat(world.loaded()).containsExactly(Physics.circuit(WINNING_POST));
        assertThat(world.cards.getFirst().trims).isOne();
    }

    @Test
    void preloadsAndEvictionsSayWhatTheyDid() {
        World world = new World(config(64), 1);
        for (int i = 0; i < 2; i++) {
            world.preload(POREP);
            world.preload(WINNING_POST);
            world.settle();
        }
        for (ProofKind kind : List.of(POREP, POREP, WINNING_POST)) {
            world.evict(kind);
            world.settle();
        }

        assertThat(world.notices(Command.PreloadDone.class))
                .map(done -> done.answer().alreadyLoaded())
                .containsExactly(false, false, true, true);
        assertThat(world.notices(Command.EvictionDone.class))
                .map(Command.EvictionDone::answer)
                .containsExactly(new Evicted(true, 41 * Physics.GIB + 70 * Physics.MIB), new Evicted(false, 0));
        assertThat(world.notices(Command.RequestFailed.class))
                .singleElement()
                .matches(failed -> failed.failure().message().contains("never evicted"));
    }
}
