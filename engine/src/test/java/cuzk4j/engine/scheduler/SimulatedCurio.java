package cuzk4j.engine.scheduler;

import static org.junit.jupiter.api.Assertions.assertTrue;

import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.scheduler.World.Call;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One Curio process. It has a few places for calls of all kinds, gives a free one to a PoSt first, and tries a failed
 * task again at once until its attempts are spent. It fails the test if held sealing leaves no place for a PoSt.
 */
final class SimulatedCurio {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration PROMISE = Duration.ofSeconds(10);

    /** A snapshot is slow, so only the last polls of the promised time look for held jobs. They span a tick. */
    private static final int LAST_POLLS = 3;

    static final class Task {
        final ProofKind kind;
        final String id;
        final long readyAt;
        final List<Call> calls = new ArrayList<>();

        @Nullable
        Duration waitedForPlace;

        /** It has its place, and is making its vanilla proof. */
        boolean preparing;

        Task(ProofKind kind, String id, long readyAt) {
            this.kind = kind;
            this.id = id;
            this.readyAt = readyAt;
        }

        boolean completed() {
            return !calls.isEmpty() && calls.getLast().completed();
        }

        boolean calling() {
            return preparing || (!calls.isEmpty() && !calls.getLast().done());
        }

        boolean ready() {
            int attempts = switch (kind) {
                case POREP -> 10;
                case SNAP -> 3;
                case WINDOW_POST -> 5;
                case WINNING_POST -> 1;
            };
            return !calling() && !completed() && calls.size() < attempts;
        }
    }

    final List<Task> tasks = new ArrayList<>();

    /** How long a sealing task has its place before it calls. */
    Duration vanillaTime = Duration.ZERO;

    /** If not negative, it calls through a balancer, and other daemons hold this many of its calls. */
    int callsElsewhere = -1;

    private final World world;
    private final long connection;
    private final int maxPending;
    private long placeLastFreeAt;
    private int heldPolls;

    SimulatedCurio(World world, long connection, int maxPending) {
        this.world = world;
        this.connection = connection;
        this.maxPending = maxPending;
        world.agenda.after(POLL, this::poll);
    }

    /** Returns the last of the new tasks. */
    Task add(ProofKind kind, int count) {
        for (int i = 0; i < count; i++) {
            tasks.add(new Task(kind, "curio%d-%d".formatted(connection, tasks.size()), world.agenda.now()));
        }
        return tasks.getLast();
    }

    boolean idle() {
        return tasks.stream().noneMatch(task -> task.ready() || task.calling());
    }

    long failedCalls() {
        return tasks.stream()
                .flatMap(task -> task.calls.stream())
                .filter(call -> call.done() && !call.completed())
                .count();
    }

    private void poll() {
        world.agenda.after(POLL, this::poll);
        long now = world.agenda.now();
        int free = maxPending - taken();
        if (free > 0) {
            placeLastFreeAt = now;
            heldPolls = 0;
        } else if (now - placeLastFreeAt
                >= PROMISE.minus(POLL.multipliedBy(LAST_POLLS)).toNanos()) {
            heldPolls = anyIsHeld() ? heldPolls + 1 : 0;
            placeLastFreeAt = heldPolls == 0 ? now : placeLastFreeAt;
            assertTrue(heldPolls <= LAST_POLLS, "held sealing leaves no place for a PoSt");
        }
        tasks.stream()
                .filter(Task::ready)
                .sorted(Comparator.comparing(task -> Priority.defaultFor(task.kind), Comparator.reverseOrder()))
                .limit(free)
                .toList()
                .forEach(this::begin);
    }

    private int taken() {
        return Math.max(0, callsElsewhere)
                + (int) tasks.stream().filter(Task::calling).count();
    }

    private void begin(Task task) {
        if (task.calls.isEmpty()) {
            task.waitedForPlace = Duration.ofNanos(world.agenda.now() - task.readyAt);
        }
        task.preparing = true;
        if (vanillaTime.isZero() || Priority.defaultFor(task.kind) != Priority.NORMAL) {
            call(task);
        } else {
            world.agenda.after(vanillaTime, () -> call(task));
        }
    }

    private void call(Task task) {
        Submission.Connection via = new Submission.Connection(connection, callsElsewhere < 0 ? 0 : taken());
        task.preparing = false;
        task.calls.add(world.submit(
                task.id, task.id, task.kind, Priority.defaultFor(task.kind), Submission.Origin.WAITING, via));
    }

    private boolean anyIsHeld() {
        Set<String> calling =
                tasks.stream().filter(Task::calling).map(task -> task.id).collect(Collectors.toSet());
        return world.snapshot().jobs().stream()
                .anyMatch(job -> calling.contains(job.jobId())
                        && (job.waitingFor() == Snapshot.Wait.PAUSE || job.waitingFor() == Snapshot.Wait.CIRCUIT));
    }
}
