package cuzk4j.engine.scheduler;

import static org.junit.jupiter.api.Assertions.assertTrue;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** One seed's host, callers and mishaps. A third of the seeds are calm: no job may fail there, whatever operators and neighbours do. */
final class RandomDay {
    private static final int ACTIONS = 34;
    private static final int MAX_PENDING = 2;
    private static final List<ProofKind> KINDS = List.of(ProofKind.values());

    private final Random random;
    private final boolean calm;
    private final World world;
    private final SimulatedCurio curio;
    private final List<World.Call> calls = new ArrayList<>();

    RandomDay(long seed, Consumer<Object> trace) {
        Physics physics = new Physics(seed * 0x9E3779B97F4A7C15L);
        random = physics.random;
        calm = seed % 3 == 0;
        physics.jitter = true;
        physics.cardsFollowWitness = random.nextInt(4) > 0;
        physics.fromFiles = random.nextInt(5) > 0;
        physics.diskBytesPerSecond = Physics.MIB * pick(List.of(600, 3000, 7000));
        physics.faultRate = calm ? 0 : pick(List.of(0.0, 0.005, 0.05));
        world = new World(config(physics.fromFiles), physics, cardKinds());
        world.trace = trace;
        curio = new SimulatedCurio(world, 1, MAX_PENDING);
        for (SimulatedCard card : world.cards) {
            card.capacity = Physics.GIB
                    * pick(
                            calm
                                    ? List.of(physics.fromFiles ? 2 : 8, 8, 42, 50, 70, 140)
                                    : List.of(1, 2, 8, 42, 50, 70, 140));
        }
    }

    List<JobResult> run() {
        int pace = pick(List.of(50, 2000, 20_000));
        for (int i = 0; i < ACTIONS; i++) {
            act();
            world.runFor(Duration.ofMillis(random.nextInt(pace)));
        }
        if (calm || random.nextInt(4) > 0) {
            world.settle();
        }
        world.stop();
        for (World.Call call : calls) {
            JobResult result = call.result;
            Failure failure = result == null ? null : result.failure();
            assertTrue(
                    !calm || failure == null || failure.cause() == Failure.Cause.CANCELLED,
                    () -> "a job failed for no reason: " + failure);
        }
        return world.ended;
    }

    private EngineConfig config(boolean fromFiles) {
        return World.config(pick(
                        !calm
                                ? List.of(6, 16, 38, 48, 64, 200)
                                : fromFiles ? List.of(8, 12, 28, 200) : List.of(50, 54, 64, 200)))
                .with(Setting.PIN_BASES, random.nextInt(5) > 0)
                .with(
                        Setting.QUEUE_BYTES,
                        Optional.of(calm ? 2 * Physics.GIB : pick(List.of(100 * Physics.MIB, 2 * Physics.GIB))))
                .with(Setting.MAX_QUEUED_JOBS, calm ? 100 : pick(List.of(6, 100, 100)))
                .with(Setting.MAX_PENDING, MAX_PENDING)
                .with(Setting.MAX_BATCH_SIZE, pick(List.of(1, 1, 2, 4)))
                .with(Setting.MAX_BATCH_WAIT, Duration.ofSeconds(pick(List.of(0, 1, 10))))
                .with(Setting.EVICTION_MIN_IDLE, Duration.ofSeconds(pick(List.of(0, 300))))
                .with(Setting.RELEASE_CARD_AFTER, Duration.ofSeconds(pick(List.of(0, 0, 3))))
                .with(Setting.CANCEL_GRACE, Duration.ofSeconds(pick(List.of(0, 20))))
                .with(Setting.MAX_KEPT_RESULTS, pick(List.of(2, 100)));
    }

    private List<Set<ProofKind>> cardKinds() {
        List<Set<ProofKind>> cards = new ArrayList<>();
        cards.add(calm || random.nextInt(8) > 0 ? World.ALL_KINDS : Set.of(ProofKind.POREP, ProofKind.WINNING_POST));
        for (int more = pick(List.of(0, 0, 1, 1, 3)); more > 0; more--) {
            cards.add(random.nextBoolean() ? World.ALL_KINDS : Set.of(pick(KINDS)));
        }
        return cards;
    }

    private void act() {
        int roll = random.nextInt(114);
        if (roll < 10 && !calls.isEmpty()) {
            curio.add(pick(KINDS), 1 + random.nextInt(2));
        } else if (roll < 64 || calls.isEmpty()) {
            submit();
        } else if (roll < 71) {
            world.cancel(pick(calls).admission.jobId());
        } else if (roll < 78) {
            world.leave(pick(calls));
        } else if (roll < 83) {
            world.await(pick(calls).admission.jobId()).ifPresent(calls::add);
        } else if (roll < 88) {
            world.preload(pick(KINDS));
        } else if (roll < 93) {
            world.evict(pick(KINDS));
        } else if (roll < 107) {
            disturb();
        } else if (!calm) {
            mishap();
        }
    }

    /** What must never cost a job its proof. */
    private void disturb() {
        Duration awhile = Duration.ofNanos(world.physics.nanos(20_000));
        switch (random.nextInt(14)) {
            case 0, 1, 2 -> world.crowd(pick(world.cards), awhile);
            case 3, 4 -> {
                resumeAfterPost(awhile);
                world.pause(random.nextBoolean());
            }
            case 5 -> world.enable(random.nextInt(world.cards.size()));
            case 6 -> world.abort(pick(calls).admission.jobId());
            case 9, 10 -> world.download(pick(List.of(ProofKind.POREP, ProofKind.SNAP)), awhile);
            case 11 -> {
                resumeAfterPost(awhile);
                world.drain();
            }
            case 7 -> world.proveSamples();
            case 8 -> world.changeFiles(pick(KINDS));
            default -> {
                ProofKind kind = pick(KINDS);
                if (random.nextInt(3) == 0) {
                    world.physics.damagedPreparedFiles.add(Physics.circuit(kind));
                }
                world.prepare(kind);
            }
        }
    }

    /** The pause lasts for as long as any PoSt is unfinished, so that one which waits for its end never ends. */
    private void resumeAfterPost(Duration period) {
        world.agenda.finish(period.toNanos(), () -> {
            if (world.host.jobs.values().stream()
                    .anyMatch(job -> KindPolicy.of(job.kind()).deadline())) {
                resumeAfterPost(period);
            } else {
                world.resume();
            }
        });
    }

    /** Few ids and few contents, so that both repeat. */
    private void submit() {
        ProofKind kind = pick(KINDS);
        String flaw =
                calm || random.nextInt(10) > 0 ? "" : pick(List.of(SimulatedHost.INVALID, SimulatedHost.UNSATISFIED));
        calls.add(world.submit(
                random.nextInt(10) == 0 ? "" : "id" + random.nextInt(12),
                flaw + kind.id() + random.nextInt(8),
                kind,
                random.nextInt(5) == 0 ? pick(List.of(Priority.values())) : Priority.defaultFor(kind),
                random.nextInt(4) == 0 ? Submission.Origin.DETACHED : Submission.Origin.WAITING));
    }

    private void mishap() {
        SimulatedCard card = pick(world.cards);
        switch (random.nextInt(10)) {
            case 0, 1 -> {
                world.post(new Event.CardLost(card.index, "it stopped answering"));
                if (random.nextBoolean()) {
                    world.agenda.finish(world.physics.nanos(10_000), () -> world.enable(card.index));
                }
            }
            case 2, 3 -> {
                card.wrong = true;
                card.failsItsTest = random.nextBoolean();
            }
            case 4 -> world.physics.missingFiles.add(Physics.circuit(pick(KINDS)));
            case 5 -> {
                ProofKind kind = pick(KINDS);
                world.physics.damagedFiles.add(Physics.circuit(kind));
                if (random.nextBoolean()) {
                    world.changeFiles(kind);
                }
            }
            case 6 -> {
                world.physics.missingFiles.clear();
                world.physics.damagedFiles.clear();
            }
            case 7, 8 -> {
                world.agenda.finish(
                        world.physics.nanos(10_000), () -> world.post(new Event.CardUnresponsive(card.index, false)));
                world.post(new Event.CardUnresponsive(card.index, true));
            }
            default -> world.post(new Event.Drain());
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
