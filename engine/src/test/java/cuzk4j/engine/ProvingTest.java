package cuzk4j.engine;

import static cuzk4j.engine.Rig.POREP;
import static cuzk4j.engine.Rig.SNAP;
import static cuzk4j.engine.Rig.WINDOW;
import static cuzk4j.engine.Rig.WINNING;
import static cuzk4j.engine.Rig.config;
import static cuzk4j.engine.Rig.failure;
import static cuzk4j.engine.Rig.get;
import static cuzk4j.engine.Rig.sample;
import static cuzk4j.engine.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeCard.Work;
import cuzk4j.engine.fake.FakeParameters;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Span;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.cpu.CpuBackend;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real requests through the real threads. */
class ProvingTest {
    @TempDir
    Path directory;

    private final FakeCard card = new FakeCard(0);

    private ParameterStore seeded() {
        return ParameterStore.seeded(directory, 1);
    }

    @Test
    void provesEveryKindAndGivesEverythingBack() {
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            Stream.of(POREP, SNAP, WINDOW, WINNING).forEach(circuit -> rig.proveSample(circuit, 1));
            assertThat(rig.engine.snapshot().memory().witnessBytes()).isEqualTo(card.hostBytes());
            assertThat(rig.engine.snapshot().memory().queuedBytes()).isZero();
        }
        assertThat(card.hostBytes()).isZero();
        assertThat(card.deviceBytes()).isZero();
        assertThat(card.isOpen()).isFalse();
        until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("engine-")));
    }

    @Test
    @Tag("slow")
    void provesOnTheCpuBackEnd() {
        try (Rig rig = new Rig(
                config(),
                seeded(),
                List.of(new CardSpec(CardId.numbered(0), CpuBackend::new, Set.of(ProofKind.values()))))) {
            get(rig.engine.start());
            assertThat(rig.proveSample(WINDOW, 1).retries()).isZero();
        }
    }

    @Test
    void blindsProofsUnlessToldNotTo() {
        assertThat(proofFromNewEngine(true)).isEqualTo(proofFromNewEngine(true));
        assertThat(proofFromNewEngine(false)).isNotEqualTo(proofFromNewEngine(false));
    }

    private byte[] proofFromNewEngine(boolean unblinded) {
        try (Rig rig = Rig.started(config().with(Setting.UNBLINDED, unblinded), seeded(), new FakeCard(0))) {
            return rig.proveSample(WINDOW, 1).proof();
        }
    }

    @Test
    void partitionsShareOnePassAndEachHasItsSpans() {
        card.timing(Duration.ZERO, Duration.ofMillis(20), Duration.ZERO);
        CircuitId fourPartitions = CircuitId.parse("snap-8m");
        ProofRequest request = sample(fourPartitions, 1);
        card.hold(Lane.BULK);
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            Ticket ticket = rig.prove("snap", request);
            until(() -> rig.engine.snapshot().jobs().getFirst().partitions().stream()
                            .map(Snapshot.PartitionStatus::state)
                            .filter(Set.of(Snapshot.PartitionState.WAITING, Snapshot.PartitionState.CARD)::contains)
                            .count()
                    == 4);
            card.release();
            JobResult result = rig.assertProves(ticket, request);

            assertThat(card.count(Work.SUMS)).isOne();
            assertThat(card.count(Work.QUOTIENT)).isEqualTo(4);
            assertThat(rig.ended).hasSameSizeAs(rig.started);
            for (int k = 0; k < 4; k++) {
                int partition = k;
                assertThat(rig.ended.stream()
                                .filter(span -> span.partition() == partition)
                                .map(Span::stage))
                        .containsExactlyInAnyOrder(Stage.WITNESS, Stage.WAIT, Stage.QUOTIENT, Stage.SUMS, Stage.VERIFY);
            }
            assertThat(result.timings().card())
                    .isBetween(Duration.ofMillis(80), result.timings().total());
            assertThat(rig.engine.snapshot().cards().getFirst().stageNanos().get("msm-h"))
                    .isGreaterThanOrEqualTo(80_000_000L);
        }
    }

    @Test
    void windowPostIsOfferedToACardBeforeItsWitnessEndsAndHasEachSpanOnce() {
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            rig.proveSample(WINDOW, 1);

            assertThat(rig.ended.stream().filter(span -> span.partition() == 0).map(Span::stage))
                    .containsExactlyInAnyOrder(Stage.WITNESS, Stage.WAIT, Stage.QUOTIENT, Stage.SUMS, Stage.VERIFY);
            assertThat(only(rig, Stage.WAIT).startNanos())
                    .isLessThan(only(rig, Stage.WITNESS).endNanos());
        }
    }

    private static Span only(Rig rig, Stage stage) {
        return rig.ended.stream()
                .filter(span -> span.stage() == stage)
                .findAny()
                .orElseThrow();
    }

    @Test
    void winningPostRunsBetweenTheStepsOfABulkTask() {
        card.hold(Lane.BULK);
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            ProofRequest request = sample(WINDOW, 1);
            Ticket window = rig.prove("window", request);
            until(() -> card.count(Work.SUMS) == 1);
            rig.proveSample(WINNING, 1);
            assertThat(window.result()).isNotDone();
            card.release();
            rig.assertProves(window, request);
        }
    }

    @Test
    void aSeededLoadKeepsPassesOutOfItsLaneButNotWinningPost() {
        try (Rig rig = Rig.started(
                config().with(Setting.WARM_UP, false).with(Setting.PRELOAD, List.of(WINDOW)), seeded(), card)) {
            card.holdLoads();
            List<ProofRequest> requests = List.of(sample(POREP, 1), sample(WINDOW, 1));
            Ticket porep = rig.prove("porep", requests.getFirst());
            until(() -> card.count(Work.LOAD) == 2);
            Ticket window = rig.prove("window", requests.getLast());
            until(() -> rig.firstCard().current() != null);
            rig.proveSample(WINNING, 1);
            assertThat(card.count(Work.SUMS)).isOne();

            card.release();
            rig.assertProves(porep, requests.getFirst());
            rig.assertProves(window, requests.getLast());
            assertThat(card.count(Work.LOAD)).isEqualTo(3);
        }
    }

    @Test
    void aFileLoadGoesOnBesideOtherWork() {
        FakeParameters.write(directory, POREP);
        FakeParameters.write(directory, WINDOW);
        ParameterStore store = ParameterStore.testFiles(List.of(directory));
        try (Rig rig = Rig.started(
                config().with(Setting.WARM_UP, false).with(Setting.PRELOAD, List.of(WINDOW)), store, card)) {
            card.holdLoads();
            ProofRequest request = sample(POREP, 1);
            Ticket porep = rig.prove("porep", request);
            until(() -> card.count(Work.LOAD) == 2);
            rig.proveSample(WINDOW, 1);
            card.release();
            assertThat(rig.assertProves(porep, request).timings().load()).isPositive();
            assertThat(card.count(Work.LOAD)).isEqualTo(2);
        }
    }

    @Test
    void aDamagedSectorIsNamedAndCostsNoQuotient() {
        ProofRequest good = sample(WINDOW, 1);
        ByteBuffer entry = good.vanillaProofs().getFirst();
        ByteBuffer spoiled =
                ByteBuffer.allocate(entry.remaining()).put(entry.duplicate()).flip();
        int commR = Long.BYTES;
        spoiled.put(commR, (byte) (spoiled.get(commR) ^ 1));
        ProofRequest bad = new ProofRequest(
                good.kind(),
                good.registeredProof(),
                good.sectorSize(),
                good.sectorNumber(),
                good.minerId(),
                good.vanillaProof(),
                List.of(spoiled),
                good.randomness(),
                good.partitionIndex(),
                good.commROld(),
                good.commRNew(),
                good.commDNew());
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            Ticket ticket = rig.prove("bad", bad);
            Failure failure = failure(ticket);
            assertThat(failure.cause()).isEqualTo(Cause.INPUT);
            assertThat(failure.damagedSectors()).containsExactly(1L);
            assertThat(rig.engine.history().failures().getFirst().result().failure())
                    .isEqualTo(failure);
            // The sums may have begun, since they follow a witness that is still being written.
            assertThat(card.count(Work.QUOTIENT)).isZero();
            rig.proveSample(WINDOW, 1);
        }
    }

    @Test
    void cancellingAbandonsTheRunningTask() {
        card.hold(Lane.BULK);
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            Ticket ticket = rig.prove("window", sample(WINDOW, 1));
            until(() -> card.count(Work.SUMS) == 1);
            assertThat(rig.engine.cancel("window")).isTrue();
            assertThat(get(ticket.result()).outcome()).isEqualTo(Outcome.CANCELLED);
            until(() -> rig.engine.snapshot().cards().getFirst().state() == Snapshot.CardState.IDLE);
            assertThat(rig.engine.cancel("window")).isFalse();
        }
    }

    @Test
    void manyMixedJobsOnTwoCardsEachGetTheirOwnProof() {
        FakeCard second = new FakeCard(1);
        try (Rig rig = Rig.started(config(), seeded(), card, second)) {
            List<CircuitId> circuits = List.of(POREP, WINDOW, SNAP, WINDOW, WINNING);
            List<ProofRequest> requests = new ArrayList<>();
            List<Ticket> tickets = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                requests.add(sample(circuits.get(i % circuits.size()), i));
            }
            for (int i = 0; i < requests.size(); i++) {
                tickets.add(rig.prove("one-id", requests.get(i)));
                if (i % 7 == 6) {
                    rig.engine.cancel(tickets.get(i - 3).jobId());
                }
            }
            for (int i = 0; i < requests.size(); i++) {
                get(tickets.get(i).released());
                if (i % 7 != 3 || get(tickets.get(i).result()).outcome() != Outcome.CANCELLED) {
                    assertThat(rig.assertProves(tickets.get(i), requests.get(i)).retries())
                            .isZero();
                }
            }
            assertThat(rig.results).hasSameSizeAs(requests);
        }
        assertThat(card.hostBytes() + second.hostBytes()).isZero();
    }
}
