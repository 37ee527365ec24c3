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
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.engine.scheduler.World.Call;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is evicted for whom. {@link World} checks the budget throughout. */
class MemoryTest {
    /** Its card has room for one bulk circuit's tables, but not for two. */
    private static World withTightCard() {
        World world = new World(config(64), 1);
        world.cards.getFirst().capacity = SimulatedCard.ONE_KEY_BYTES;
        return world;
    }

    private static World onSeeds(EngineConfig config, int cards, long gibibytesEach) {
        World world = new World(config, cards);
        world.physics.fromFiles = false;
        world.cards.forEach(card -> card.capacity = gibibytesEach * Physics.GIB);
        return world;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void windowPostEvictsAnIdleKeyWhoseTablesAreInItsWay(boolean preloaded) {
        World world = withTightCard();
        world.preload(WINNING_POST);
        if (preloaded) {
            world.preload(POREP);
        }
        world.prove(POREP, "porep");
        world.settle();
        Call window = world.prove(WINDOW_POST, "window");
        world.settle();

        assertThat(window.completed()).isTrue();
        assertThat(world.loaded()).containsExactly(Physics.circuit(WINNING_POST), Physics.circuit(WINDOW_POST));
        assertThat(world.notices(Command.Warn.class)).isEmpty();
    }

    @Test
    void sealingWaitsForTheTablesOfAWindowPostAheadOfIt() {
        World world = withTightCard();
        List<Call> calls = new ArrayList<>(world.proveMany(WINDOW_POST, 3));
        world.runUntil(() -> !world.cards.getFirst().begun.isEmpty());
        calls.add(world.prove(POREP, "porep"));
        world.settle();

        assertThat(calls).allMatch(Call::completed).map(call -> call.endedAt).isSorted();
        assertThat(world.cards.getFirst().loads).containsExactly(Physics.circuit(WINDOW_POST), Physics.circuit(POREP));
    }

    @Test
    void theKeyThatIsNeededLastGoesFirstAndAPreloadedOneOutlastsOthersWithoutWork() {
        World world = new World(config(64), 1);
        world.cards.getFirst().capacity = SimulatedCard.ONE_KEY_BYTES + 256 * Physics.MIB;
        world.preload(POREP);
        world.settle();
        world.prove(SNAP, "snap");
        world.settle();
        world.prove(WINDOW_POST, "window");
        world.settle();
        assertThat(world.loaded()).containsExactly(Physics.circuit(POREP), Physics.circuit(WINDOW_POST));

        world.submit("late", "late", WINDOW_POST, Priority.LOW, Submission.Origin.WAITING);
        world.runFor(Duration.ofMillis(1100));
        world.prove(SNAP, "second snap");
        world.settle();
        assertThat(world.loaded()).containsExactlyInAnyOrder(Physics.circuit(SNAP), Physics.circuit(WINDOW_POST));
    }

    @Test
    void aJobThatCanNeverFitEvictsNothingAndNamesTheBudgetThatWouldDo() {
        World world = new World(config(6), 1);
        world.preload(SNAP);
        world.settle();
        Call window = world.prove(WINDOW_POST, "window");
        world.settle();

        assertThat(window.failure().cause()).isEqualTo(Cause.MEMORY);
        assertThat(window.failure().message()).contains("wpost-32g needs a memory budget of 7516192768 bytes");
        assertThat(world.loaded()).containsExactly(Physics.circuit(SNAP));

        World larger = new World(config(7), 1);
        Call again = larger.prove(WINDOW_POST, "window");
        larger.settle();
        assertThat(again.completed()).isTrue();
    }

    @Test
    void aSeedsBasesThatDoNotFitTheCardCountAgainstTheBudget() {
        World world = onSeeds(config(32), 1, 24);
        Call window = world.prove(WINDOW_POST, "window");
        world.settle();
        assertThat(window.failure().message()).contains("wpost-32g needs a memory budget of 35433480192 bytes");

        World larger = onSeeds(config(33), 1, 24);
        Call again = larger.prove(WINDOW_POST, "window");
        larger.settle();
        assertThat(again.completed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withRoomForOneKeyAlternatingKindsAllFinishAndWinningPostStays(boolean fromFiles) {
        World world = fromFiles ? withTightCard() : onSeeds(config(48), 1, 8);
        world.preload(WINNING_POST);
        world.settle();
        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            calls.add(world.prove(POREP, "porep" + i));
            calls.add(world.prove(SNAP, "snap" + i));
        }
        world.settle();

        assertThat(calls).allMatch(Call::completed);
        assertThat(world.cards.getFirst().loads)
                .hasSizeLessThanOrEqualTo(8)
                .containsOnlyOnce(Physics.circuit(WINNING_POST));
        assertThat(world.loaded()).containsExactly(Physics.circuit(WINNING_POST), Physics.circuit(SNAP));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void windowPostTakesTheMemoryOfARunningSectorWhichKeepsItsFinishedPasses(boolean ofTheCard) {
        World world = ofTheCard ? withTightCard() : new World(config(7), 1);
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
    void oneHostCopyServesAllCards() {
        World world = onSeeds(config(24), 4, 24);
        Call porep = world.prove(POREP, "porep");
        world.settle();

        assertThat(porep.completed()).isTrue();
        assertThat(world.loaded()).hasSize(4);
        assertThat(world.snapshot().memory().parameterBytes()).isEqualTo(19 * Physics.GIB);
    }

    @Test
    void anIdleCardGivesBackAllButWinningPost() {
        World world = new World(config(64).with(Setting.RELEASE_CARD_AFTER, Duration.ofMinutes(1)), 1);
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
