package cuzk4j.engine.scheduler;

import static cuzk4j.engine.scheduler.World.config;
import static cuzk4j.filecoin.model.ProofKind.POREP;
import static cuzk4j.filecoin.model.ProofKind.SNAP;
import static cuzk4j.filecoin.model.ProofKind.WINDOW_POST;
import static cuzk4j.filecoin.model.ProofKind.WINNING_POST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Snapshot.Wait;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.engine.scheduler.World.Call;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an operator sees and does, in simulated time. */
class SteeringTest {
    private final World world = World.withCard(config(200).with(Setting.QUEUE_BYTES, Optional.of(Physics.GIB / 4)), 70);
    private final SimulatedCard card = world.cards.getFirst();

    private void runUntilDone(int requests) {
        world.runUntil(() -> world.notices(Command.Done.class).size() == requests);
    }

    /** Keeps the simulation from taking a pause for a deadlock. */
    private void resumeAfter(Duration duration) {
        world.agenda.finish(duration.toNanos(), world::resume);
    }

    @Test
    void aProblemKeepsTheTimeAtWhichItBegan() {
        resumeAfter(Duration.ofHours(1));
        world.pause(false);
        world.prove(POREP, "held");
        assertThat(world.snapshot().problems()).map(Problem::since).containsExactly(Instant.EPOCH);

        world.runFor(Duration.ofMinutes(25));
        assertThat(world.snapshot().problems())
                .map(Problem::title, Problem::since, Problem::miner)
                .containsExactly(
                        tuple("Sealing is paused", Instant.EPOCH, 0L),
                        tuple("A porep-c2 job is late", Instant.EPOCH.plus(Duration.ofMinutes(20)), World.MINER));
        assertThat(world.snapshot().problems())
                .allMatch(problem -> problem.remedy().endsWith("cuzk4j resume"));

        world.settle();
        assertThat(world.snapshot().problems()).isEmpty();
        world.pause(false);
        assertThat(world.snapshot().problems().getFirst().since()).isAfter(Instant.EPOCH.plus(Duration.ofHours(1)));
    }

    @Test
    void aPauseHoldsSealingWithoutRefusingOrRepeatingAnyAndPostGoesOn() {
        List<Call> sealing = new ArrayList<>(List.of(world.prove(POREP, "begun")));
        world.runUntil(() -> card.begun.size() == 4);
        resumeAfter(Duration.ofMinutes(10));
        world.pause(false);
        runUntilDone(1);
        sealing.addAll(world.proveMany(POREP, 20));
        List<Call> post = List.of(world.prove(WINDOW_POST, "window"), world.prove(WINNING_POST, "winning"));
        world.runFor(Duration.ofMinutes(9));

        assertThat(post).allMatch(Call::completed);
        assertThat(card.begun).hasSize(8);
        assertThat(world.snapshot().jobs())
                .hasSize(21)
                .allMatch(job -> job.waitingFor() == Wait.PAUSE && job.expectedIn() == null);
        world.settle();
        assertThat(sealing).allMatch(Call::completed);
        assertThat(card.begun)
                .filteredOn(pass -> pass.stage() == Stage.QUOTIENT)
                .hasSize(212);
    }

    @Test
    void aPauseCanGiveTheCardBackAndResumingRestoresThePreloads() {
        List.of(WINNING_POST, POREP).forEach(world::preload);
        world.settle();
        world.pause(true);
        runUntilDone(1);
        assertThat(world.loaded()).containsExactly(Physics.circuit(WINNING_POST));

        Call window = world.prove(WINDOW_POST, "window");
        world.settle();
        assertThat(window.completed()).isTrue();
        assertThat(world.loaded()).containsExactly(Physics.circuit(WINNING_POST));
        assertThat(card.trims).isEqualTo(2);
        assertThat(world.snapshot().pause()).isEqualTo(Pause.RELEASED);

        assertThat(world.resume()).isTrue();
        world.settle();
        assertThat(world.loaded()).containsExactly(Physics.circuit(WINNING_POST), Physics.circuit(POREP));
        assertThat(world.resume()).isFalse();
    }

    @Test
    void anOperatorCancelsAJobForAllItsCallersByIdOrBySector() {
        Call first = world.prove(POREP, "a");
        Call joined = world.submit("other", "a", POREP, Priority.NORMAL, Submission.Origin.WAITING);
        Call second = world.prove(POREP, "b");
        long sector = second.submission.subject().sector().orElseThrow();

        assertThat(world.abort("other")).containsExactly("a");
        assertThat(world.abort(World.MINER + 1, sector)).isEmpty();
        assertThat(world.abort(World.MINER, sector)).containsExactly("b");
        assertThat(List.of(first, joined, second))
                .allMatch(call -> call.failure().cause() == Cause.CANCELLED);
    }

    @Test
    void jobsEndAboutWhenTheyAreExpectedTo() {
        world.prove(POREP, "first");
        world.settle();
        List<Call> calls = world.proveMany(POREP, 3);
        world.runFor(Duration.ofSeconds(4));
        long now = world.agenda.now();
        List<Snapshot.JobStatus> jobs = world.snapshot().jobs();
        world.settle();

        assertThat(jobs.getFirst().progress()).isStrictlyBetween(0.3, 0.7);
        assertThat(jobs.getLast().waitingFor()).isEqualTo(Wait.TURN);
        for (int i = 0; i < calls.size(); i++) {
            assertThat(jobs.get(i).expectedIn())
                    .isCloseTo(Duration.ofNanos(calls.get(i).endedAt - now), Duration.ofMillis(1500));
        }
    }

    @Test
    @Tag("slow")
    void sectorsADayAreCountedOverAStatedTime() {
        world.proveMany(POREP, 2);
        world.prove(WINNING_POST, "winning");
        world.runFor(Duration.ofHours(6));
        assertThat(world.snapshot().sealed())
                .isEqualTo(new Snapshot.Sealed(2, world.snapshot().uptime()));
        world.runFor(Duration.ofHours(17));
        world.prove(SNAP, "snap");
        world.runFor(Duration.ofHours(2));
        assertThat(world.snapshot().sealed()).isEqualTo(new Snapshot.Sealed(1, Duration.ofDays(1)));
    }
}
