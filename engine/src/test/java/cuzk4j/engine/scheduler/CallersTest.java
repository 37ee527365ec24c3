package cuzk4j.engine.scheduler;

import static cuzk4j.engine.scheduler.World.config;
import static cuzk4j.filecoin.model.ProofKind.POREP;
import static cuzk4j.filecoin.model.ProofKind.WINDOW_POST;
import static cuzk4j.filecoin.model.ProofKind.WINNING_POST;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.scheduler.Submission.Origin;
import cuzk4j.engine.scheduler.World.Call;
import cuzk4j.filecoin.model.ProofKind;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Ids, joining, cancelling and the queue's bounds. {@link World} checks throughout that each proof is its caller's. */
class CallersTest {
    private static Call send(World world, String id, String content) {
        return world.submit(id, content, POREP, Priority.NORMAL, Origin.WAITING);
    }

    @Test
    void theSameContentIsComputedOnceUnderAnyId() {
        World world = new World(config(64), 1);
        List<Call> running = List.of(send(world, "a", "x"), send(world, "a", "x"), send(world, "b", "x"));
        world.settle();
        Call late = send(world, "c", "x");

        assertThat(running).allMatch(Call::completed);
        assertThat(late.completed()).isTrue();
        assertThat(world.ended).hasSize(1);
        assertThat(world.snapshot().kinds()).containsEntry(POREP, new Snapshot.Counts(0, 0, 1, 0, 0, 0, 3, 0));
    }

    @Test
    void theSameIdWithOtherContentIsAnotherJobEvenAfterTheFirstResultIsGone() {
        World world = new World(config(64).with(Setting.RESULT_LIFETIME, Duration.ofMinutes(1)), 1);
        Call first = send(world, "id", "x");
        Call second = send(world, "id", "y");
        world.settle();
        assertThat(first.admission.jobId()).isEqualTo("id");
        assertThat(second.admission.jobId()).startsWith("id~");
        assertThat(world.await(second.admission.jobId()).orElseThrow().completed())
                .isTrue();

        world.runFor(Duration.ofMinutes(2));
        assertThat(send(world, "id", "z").admission.jobId()).startsWith("id~");
        assertThat(world.await("id")).isEmpty();
    }

    @Test
    void aFailureIsKeptForItsIdButItsContentIsTriedAgain() {
        World world = new World(config(64), 1);
        world.physics.missingFiles.add(Physics.circuit(POREP));
        send(world, "id", "x");
        world.settle();
        assertThat(world.await("id").orElseThrow().failure().cause()).isEqualTo(Cause.PARAMETERS);

        world.physics.missingFiles.clear();
        Call again = send(world, "id", "x");
        world.settle();
        assertThat(again.completed()).isTrue();
    }

    @Test
    void cancellingOneIdLeavesTheJobToTheOther() {
        World world = new World(config(64), 1);
        Call cancelled = send(world, "a", "x");
        Call other = send(world, "b", "x");
        assertThat(world.cancel("a")).isTrue();
        world.settle();

        assertThat(cancelled.failure().cause()).isEqualTo(Cause.CANCELLED);
        assertThat(other.completed()).isTrue();
    }

    @Test
    void aJobOutlivesItsLastCallerByTheGraceTime() {
        World world = new World(config(64).with(Setting.CANCEL_GRACE, Duration.ofSeconds(10)), 1);
        world.leave(send(world, "gone", "x"));
        world.leave(send(world, "back", "y"));
        world.leave(world.submit("detached", "z", POREP, Priority.NORMAL, Origin.DETACHED));
        world.runFor(Duration.ofSeconds(9));
        assertThat(send(world, "back", "y").admission.newJob()).isEmpty();
        assertThat(world.ended).isEmpty();
        world.settle();

        assertThat(world.ended)
                .map(result -> result.jobId() + " " + result.outcome())
                .containsExactly("gone CANCELLED", "back COMPLETED", "detached COMPLETED");
    }

    @Test
    @Tag("slow")
    void eightNodesWithTenFullSizeCallsAllGetThrough() {
        for (ProofKind kind : List.of(POREP, WINDOW_POST)) {
            World world = new World(
                    config(16)
                            .with(Setting.QUEUE_BYTES, Optional.of(kind == POREP ? 2 * Physics.GIB : Physics.GIB / 4)),
                    1);
            List<Call> calls = world.proveMany(kind, 80);
            world.runUntil(() -> {
                Snapshot.Memory memory = world.snapshot().memory();
                assertThat(memory.usedBytes()).isLessThanOrEqualTo(memory.budgetBytes());
                return calls.getLast().done();
            });
            assertThat(calls).allMatch(Call::completed);
        }
    }

    @Test
    void atEitherBoundSealingIsRefusedAndPostIsLetIn() {
        for (EngineConfig config : List.of(
                config(64).with(Setting.MAX_QUEUED_JOBS, 5),
                config(64).with(Setting.QUEUE_BYTES, Optional.of(Physics.GIB / 4)))) {
            World world = new World(config, 1);
            List<Call> sealing = world.proveMany(POREP, 20);
            world.runFor(Duration.ofSeconds(5));
            List<Call> post = List.of(world.prove(WINDOW_POST, "window"), world.prove(WINNING_POST, "winning"));
            world.settle();

            assertThat(sealing.subList(0, 5)).allMatch(Call::completed);
            assertThat(sealing.getLast().failure().cause()).isEqualTo(Cause.OVERLOADED);
            assertThat(post).allMatch(Call::completed);
        }
    }

    @Test
    void onlyTheNewestResultsAreKept() {
        World world = new World(config(64).with(Setting.MAX_KEPT_RESULTS, 2), 1);
        world.proveMany(WINNING_POST, 3);
        world.settle();

        assertThat(world.await("winning0")).isEmpty();
        assertThat(world.await("winning1")).isPresent();
    }

    @Test
    void aJobIdIsNeverLongerThanARequestIdMayBe() {
        World world = new World(config(64), 1);
        String longest = "\u20ac".repeat(341) + "x";
        List<String> ids = Stream.of("x", "y", "z")
                .map(content -> send(world, longest, content).admission.jobId())
                .toList();
        assertThat(ids)
                .startsWith(longest)
                .doesNotHaveDuplicates()
                .allMatch(id -> id.getBytes(StandardCharsets.UTF_8).length <= 1024
                        && world.await(id).isPresent());
    }
}
