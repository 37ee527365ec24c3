package cuzk4j.engine.scheduler;

import static cuzk4j.engine.scheduler.World.config;
import static cuzk4j.filecoin.model.ProofKind.POREP;
import static cuzk4j.filecoin.model.ProofKind.SNAP;
import static cuzk4j.filecoin.model.ProofKind.WINDOW_POST;
import static cuzk4j.filecoin.model.ProofKind.WINNING_POST;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Health;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot.Wait;
import cuzk4j.engine.scheduler.SimulatedCurio.Task;
import cuzk4j.engine.scheduler.World.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sealing that waits for a fault to pass or for an operator, and the PoSts beside it, in simulated time. */
class HoldTest {
    private final World world = new World(config(64), 1);
    private final SimulatedCurio curio = new SimulatedCurio(world, 1, 10);

    private void pauseFor(Duration duration) {
        world.agenda.finish(duration.toNanos(), world::resume);
        world.pause(false);
    }

    private void sendOnePost() {
        curio.add(WINNING_POST, 1);
        world.runUntil(curio::idle);
    }

    private void assertThatPostsGetPlaces() {
        for (int seconds = 11; seconds < 19; seconds++) {
            world.runFor(Duration.ofSeconds(seconds));
            Task post = curio.add(WINNING_POST, 1);
            world.runUntil(post::completed);
            assertThat(post.waitedForPlace).isLessThan(Duration.ofSeconds(10));
        }
    }

    @Test
    void sealingWaitsForAFileThatIsArrivingAndAPostDoesNot() {
        world.download(SNAP, Duration.ofMinutes(4));
        world.download(WINDOW_POST, Duration.ofMinutes(4));
        curio.add(SNAP, 9);
        List<Call> others = List.of(world.prove(POREP, "porep"), world.prove(WINDOW_POST, "window"));
        world.runFor(Duration.ofMinutes(3));
        assertThat(others.getFirst().completed()).isTrue();
        assertThat(others.getLast().failure()).isEqualTo(SimulatedHost.ARRIVING);
        assertThat(world.snapshot().jobs()).hasSize(9).allMatch(job -> job.waitingFor() == Wait.CIRCUIT);
        assertThat(world.notices(Command.Warn.class)).hasSize(1);

        world.runUntil(curio::idle);
        assertThat(curio.tasks).allMatch(Task::completed);
        assertThat(curio.failedCalls()).isZero();
    }

    @Test
    void aHoldEndsInAFailureWhenTheDownloadIsGivenUp() {
        world.download(SNAP, Duration.ofMinutes(1));
        world.physics.missingFiles.add(Physics.circuit(SNAP));
        Call snap = world.prove(SNAP, "snap");
        world.settle();

        assertThat(snap.failure().message()).isEqualTo("the file is missing");
        assertThat(Duration.ofNanos(snap.endedAt)).isGreaterThan(Duration.ofMinutes(1));
    }

    /** In 160 s, ten sectors give up at most two attempts each. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void evenACallersFirstPostGetsAPlaceWithinTenSecondsAndTheStatusSaysWhoPaid(boolean paused) {
        if (paused) {
            pauseFor(Duration.ofSeconds(160));
        } else {
            world.download(SNAP, Duration.ofSeconds(160));
        }
        curio.add(SNAP, 50);
        assertThatPostsGetPlaces();
        assertThat(world.snapshot().problems())
                .map(Problem::reason)
                .anyMatch(reason -> reason.contains("so that a PoSt can be sent"));

        world.runUntil(curio::idle);
        assertThat(curio.tasks).allMatch(Task::completed);
    }

    @Test
    void aPorepGivesWayBeforeASnapDealsWhichHasFewerAttempts() {
        pauseFor(Duration.ofMinutes(2));
        curio.add(POREP, 3);
        curio.add(SNAP, 7);
        world.runUntil(curio::idle);

        assertThat(curio.failedCalls()).isGreaterThan(10);
        assertThat(curio.tasks)
                .allMatch(Task::completed)
                .allMatch(task -> task.kind == POREP || task.calls.size() == 1);
    }

    @Test
    void theTimeInWhichCurioMakesAVanillaProofDelaysNoPost() {
        curio.vanillaTime = Duration.ofSeconds(6);
        curio.add(POREP, 30);
        world.runUntil(() -> curio.tasks.getFirst().completed());
        pauseFor(Duration.ofMinutes(3));
        assertThatPostsGetPlaces();
    }

    @Test
    void behindABalancerTheCallsWithOtherDaemonsCountToo() {
        curio.callsElsewhere = 7;
        pauseFor(Duration.ofMinutes(3));
        curio.add(POREP, 20);
        assertThatPostsGetPlaces();
    }

    @Test
    void aBalancersCountThatIsOutOfDateCostsOneAttempt() {
        curio.callsElsewhere = 7;
        pauseFor(Duration.ofMinutes(10));
        curio.add(SNAP, 3);
        world.runFor(Duration.ofSeconds(1));
        curio.callsElsewhere = 0;
        world.runUntil(curio::idle);

        assertThat(curio.failedCalls()).isOne();
    }

    @Test
    void aLongHoldDropsOnlyTheSectorThatMakesRoomAndSaysSo() {
        pauseFor(Duration.ofMinutes(20));
        curio.add(SNAP, 10);
        world.runUntil(curio::idle);

        assertThat(curio.failedCalls()).isEqualTo(21);
        assertThat(curio.tasks)
                .filteredOn(task -> !task.completed())
                .singleElement()
                .matches(task -> task.calls.getLast().failure().message().contains("restart the task in Curio"));
    }

    @Test
    void behindSlowSealingACallerThatHasSentAPostGetsItsPlacesToo() {
        world.physics.diskBytesPerSecond = 600 * Physics.MIB;
        sendOnePost();
        curio.add(POREP, 20);
        assertThatPostsGetPlaces();
        curio.add(SNAP, 20);
        world.runUntil(curio::idle);

        assertThat(curio.failedCalls()).isPositive();
        assertThat(curio.tasks)
                .allMatch(Task::completed)
                .allMatch(task -> task.calls.size() < (task.kind == SNAP ? 3 : 10));
    }

    @Test
    void nothingGivesWayWhileOnlySealingMovesOrWhereACallerHasPlacesLeft() {
        world.physics.diskBytesPerSecond = 600 * Physics.MIB;
        curio.add(SNAP, 20);
        world.runUntil(curio::idle);

        SimulatedCurio raised = new SimulatedCurio(world, 2, 100);
        pauseFor(Duration.ofMinutes(20));
        curio.add(SNAP, 9);
        raised.add(SNAP, 10);
        raised.add(WINNING_POST, 1);
        world.runFor(Duration.ofMinutes(19));
        assertThat(curio.failedCalls() + raised.failedCalls()).isZero();
    }

    @Test
    void noKindHasAnotherRefused() {
        World small = new World(config(64).with(Setting.MAX_QUEUED_JOBS, 4), 1);
        List<Call> sealing = small.proveMany(POREP, 5);
        List<Call> windows = small.proveMany(WINDOW_POST, 9);
        List<Call> winnings = small.proveMany(WINNING_POST, 9);
        small.settle();

        for (List<Call> calls : List.of(sealing, windows, winnings)) {
            assertThat(calls.subList(0, calls.size() - 1)).allMatch(Call::completed);
            assertThat(calls.getLast().failure().cause()).isEqualTo(Cause.OVERLOADED);
        }
    }

    @Test
    void aDrainFinishesWhatArrivesBeforeTheBalancerNoticesAndHoldsLaterSealing() {
        world.post(new Event.Warmed());
        List<Call> inTime = new ArrayList<>(world.proveMany(POREP, 3));
        world.runFor(Duration.ofSeconds(1));
        world.agenda.finish(Duration.ofMinutes(10).toNanos(), world::resume);
        world.drain();
        assertThat(world.snapshot().health().state()).isEqualTo(Health.State.DRAINING);
        world.runFor(Duration.ofSeconds(4));
        inTime.add(world.prove(SNAP, "in time"));
        world.runFor(Duration.ofSeconds(2));
        Call late = world.prove(POREP, "late");
        inTime.add(world.prove(WINNING_POST, "winning"));
        world.runUntil(() -> !world.notices(Command.Done.class).isEmpty());

        assertThat(inTime).allMatch(Call::completed);
        assertThat(world.snapshot().jobs())
                .singleElement()
                .matches(job -> job.waitingFor() == Wait.PAUSE && !job.running());
        world.settle();
        assertThat(late.completed()).isTrue();
        assertThat(world.snapshot().health().state()).isEqualTo(Health.State.SERVING);
    }

    @Test
    void aDrainThatCannotEndSaysSo() {
        world.prove(POREP, "porep");
        world.drain();
        pauseFor(Duration.ofMinutes(1));
        world.drain();

        assertThat(world.notices(Command.RequestFailed.class))
                .map(failed -> failed.failure().message())
                .containsExactly(
                        "the drain was ended by a resume or a pause",
                        "sealing is paused, so its jobs would never end: resume first");
    }
}
