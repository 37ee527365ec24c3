package cuzk4j.engine;

import static cuzk4j.engine.Rig.WINDOW;
import static cuzk4j.engine.Rig.WINNING;
import static cuzk4j.engine.Rig.config;
import static cuzk4j.engine.Rig.failure;
import static cuzk4j.engine.Rig.get;
import static cuzk4j.engine.Rig.sample;
import static cuzk4j.engine.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeCard.Work;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.UnsatisfiedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cards that misbehave, under the real threads. */
class CardFaultsTest {
    @TempDir
    Path directory;

    private final FakeCard card = new FakeCard(0);
    private final FakeCard spare = new FakeCard(1);

    private ParameterStore seeded() {
        return ParameterStore.seeded(directory, 1);
    }

    @Test
    void aWrongProofIsMadeAgainAndCounted() {
        card.spoilQuotients(1);
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            assertThat(rig.proveSample(WINDOW, 1).retries()).isOne();
            assertThat(rig.counts(WINDOW).retries()).isOne();
            assertThat(rig.firstCard().faults()).isOne();
        }
    }

    @Test
    void theThirdAttemptHasFreshParameters() {
        card.spoilQuotients(2);
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            assertThat(rig.proveSample(WINNING, 1).retries()).isEqualTo(2);
            assertThat(card.count(Work.LOAD)).isEqualTo(2);
        }
    }

    @Test
    void aCardThatTurnsWrongFailsItsTestAndTheJobMovesOn() {
        try (Rig rig = Rig.started(config(), seeded(), card, spare)) {
            card.answerWrongly();
            assertThat(rig.proveSample(WINDOW, 1).retries()).isOne();
            until(() -> rig.firstCard().state() == Snapshot.CardState.OUT);
            assertThat(rig.firstCard().problem()).contains("known-answer test");
            assertThat(rig.fatal).isNotDone();
        }
    }

    @Test
    void aCardThatFailsItsFirstTestGetsNoWork() {
        card.answerWrongly();
        try (Rig rig = Rig.started(config(), seeded(), card, spare)) {
            rig.proveSample(WINDOW, 1);
            assertThat(rig.firstCard().state()).isEqualTo(Snapshot.CardState.OUT);
            assertThat(card.begun()).isEmpty();
        }
    }

    @Test
    void theStartFailsWithTheReasonIfNoCardOpens() {
        CardSpec tooSmall = new CardSpec(
                CardId.numbered(0),
                _ -> {
                    throw new InsufficientMemoryException("The back end", 3000, 2000);
                },
                Set.of(ProofKind.values()));
        try (Rig rig = new Rig(config().with(Setting.PRELOAD, List.of(WINDOW)), seeded(), List.of(tooSmall))) {
            Ticket early = rig.prove("early", sample(WINDOW, 1));
            assertThatThrownBy(() -> get(rig.engine.start()))
                    .hasCauseInstanceOf(EngineException.class)
                    .hasMessageContaining("needs 3000 bytes");
            assertThat(failure(early).cause()).isEqualTo(Cause.CARD);
        }
    }

    @Test
    @Tag("slow")
    void aCardThatStopsAnsweringIsTakenOut() {
        card.hold(Lane.BULK);
        try (Rig rig = Rig.started(config(), seeded(), card, spare)) {
            // Only now, since a busy host can take that long over the cards' first tests.
            rig.engine.reconfigure(config().with(Setting.STALL_TIMEOUT, Duration.ofSeconds(2)));
            ProofRequest request = sample(WINDOW, 1);
            Ticket ticket = rig.prove("window", request);
            until(() -> card.count(Work.SUMS) == 1);
            card.freeze();
            rig.time.skipUntil(ticket.result()::isDone);
            rig.assertProves(ticket, request);
            assertThat(rig.firstCard().problem()).isEqualTo("it has not answered for 2.0 s");
        } finally {
            card.release();
        }
        until(() -> !card.isOpen());
    }

    @Test
    @Tag("slow")
    void winningPostLeavesASilentCardLongBeforeItIsTakenOut() {
        try (Rig rig = Rig.started(config().with(Setting.PRELOAD, List.of(WINNING)), seeded(), card, spare)) {
            card.freeze();
            try {
                ProofRequest request = sample(WINNING, 1);
                Ticket ticket = rig.prove("winning", request);
                rig.time.skipUntil(ticket.result()::isDone);
                rig.assertProves(ticket, request);
            } finally {
                card.release();
            }
            until(() -> rig.firstCard().state() == Snapshot.CardState.IDLE);
        }
    }

    @Test
    void aFatalErrorOnTheLastCardAnswersEveryWaiterFirst() {
        card.hold(Lane.BULK);
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            List<Ticket> tickets = List.of(rig.prove("a", sample(WINDOW, 1)), rig.prove("b", sample(WINDOW, 2)));
            card.failPass(new DeviceException("an illegal address", true));
            assertThat(get(rig.fatal)).contains("an illegal address");
            assertThat(tickets)
                    .allMatch(ticket ->
                            ticket.result().isDone() && failure(ticket).cause() == Cause.CARD);
            assertThat(rig.prove("c", sample(WINDOW, 3)).result()).isDone();
        }
        assertThat(card.hostBytes()).isZero();
    }

    @Test
    void anErrorThatLeavesTheCardUsableIsRetried() {
        card.failPass(new DeviceException("a launch failed", false));
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            assertThat(rig.proveSample(WINDOW, 1).retries()).isOne();
        }
    }

    @Test
    void aBrokenRowThatTheHostDoesNotConfirmIsTheCardsFault() {
        card.failPass(new DeviceException("a launch failed", false));
        card.failQuotients(new UnsatisfiedException(7));
        try (Rig rig = Rig.started(config().with(Setting.WARM_UP, false), seeded(), card)) {
            assertThat(rig.proveSample(WINDOW, 1).retries()).isEqualTo(2);
            assertThat(rig.firstCard().faults()).isEqualTo(2);

            card.failQuotients(
                    new UnsatisfiedException(-1),
                    new UnsatisfiedException(Integer.MAX_VALUE),
                    new UnsatisfiedException(7));
            assertThat(failure(rig.prove("window", sample(WINDOW, 2))).message())
                    .contains("the card is at fault", "constraint 7 broken, but on the host it holds");
        }
    }

    @Test
    void aBrokenRowThatTheHostConfirmsIsNotTheCardsFault() {
        card.spoilWitnesses();
        try (Rig rig = Rig.started(config().with(Setting.WARM_UP, false), seeded(), card)) {
            assertThat(failure(rig.prove("window", sample(WINDOW, 1))).message())
                    .contains("the input is at fault", "failed 2 times", "does not satisfy constraint");
            assertThat(rig.firstCard().faults()).isZero();
        }
    }

    @Test
    void afterAFailedAllocationTheNextJobSucceeds() {
        card.failLoad(new InsufficientMemoryException("The back end", 3000, 2000));
        try (Rig rig = Rig.started(config(), seeded(), card)) {
            assertThat(failure(rig.prove("on the card", sample(WINDOW, 1))).message())
                    .contains("3000", "2000");
            rig.proveSample(WINDOW, 2);

            card.failAllocations(1);
            assertThat(failure(rig.prove("on the host", sample(WINNING, 1))).cause())
                    .isEqualTo(Cause.MEMORY);
            rig.proveSample(WINNING, 2);
        }
    }

    @Test
    void aCardThatWasTakenOutComesBackOnlyWhenItPassesItsTest() {
        card.answerWrongly();
        try (Rig rig = Rig.started(config().with(Setting.PRELOAD, List.of(WINNING)), seeded(), card, spare)) {
            until(() -> rig.engine
                    .enable(0)
                    .handle((_, thrown) -> String.valueOf(thrown).contains("known-answer test"))
                    .join());
            assertThat(rig.firstCard().state()).isEqualTo(Snapshot.CardState.OUT);

            card.answerRightly();
            until(() ->
                    rig.engine.enable(0).handle((_, thrown) -> thrown == null).join());
            until(() -> rig.loaded().equals(List.of(WINNING, WINNING)));
            rig.proveSample(WINNING, 1);
            assertThat(card.count(Work.SUMS)).isOne();
            assertThatThrownBy(() -> get(rig.engine.enable(2))).hasMessageContaining("there is no card 2");
        }
    }

    @Test
    void aNeighbourMakesWorkWaitAtTheStartAndLater() {
        card.crowd(true);
        try (Rig rig = Rig.started(config().with(Setting.PRELOAD, List.of(WINNING)), seeded(), card)) {
            assertThat(rig.firstCard().shortage()).contains("other processes");
            assertThat(rig.engine.health().state().proves()).isFalse();
            card.crowd(false);
            rig.time.skipUntil(() -> rig.loaded().contains(WINNING));
            rig.proveSample(WINNING, 1);

            card.crowd(true);
            ProofRequest request = sample(WINDOW, 1);
            Ticket window = rig.prove("window", request);
            until(() -> rig.firstCard().shortage() != null);
            assertThat(rig.engine.snapshot().jobs())
                    .map(Snapshot.JobStatus::waitingFor)
                    .containsExactly(Snapshot.Wait.CARD_MEMORY);
            card.spoilQuotients(1);
            rig.proveSample(WINNING, 2);
            card.crowd(false);
            rig.time.skipUntil(window.result()::isDone);
            rig.assertProves(window, request);
            assertThat(rig.firstCard().shortage()).isNull();
        }
    }

    @Test
    void closingAnswersWaitersEvenIfTheEngineNeverStarted() {
        Ticket ticket;
        try (Rig rig = new Rig(config(), seeded(), List.of(card.spec()))) {
            ticket = rig.prove("window", sample(WINDOW, 1));
        }
        assertThat(failure(ticket).cause()).isEqualTo(Cause.SHUTDOWN);
        get(ticket.released());
    }
}
