package cuzk4j.engine;

import static cuzk4j.engine.Rig.GIB;
import static cuzk4j.engine.Rig.WINDOW;
import static cuzk4j.engine.Rig.config;
import static cuzk4j.engine.Rig.get;
import static cuzk4j.engine.Rig.sample;
import static cuzk4j.engine.Rig.until;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.EmulatedDriver;
import cuzk4j.cuda.TestCard;
import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.cuda.bench.Neighbour;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.plan.MemoryNeeds;
import cuzk4j.cuda.plan.Planner;
import cuzk4j.cuda.task.Limits;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Span;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.ParameterWriter;
import cuzk4j.math.Workers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a provider runs: the real engine on the real CUDA back end, from parameter files, on two cards. An emulated
 * proof takes some ten seconds, so there are few.
 */
@Timeout(600)
@ExtendWith(EmulatedDriver.class)
class EmulatedCardsTest {
    private static final CircuitId OTHER_WINDOW = CircuitId.parse("wpost-8m");

    @TempDir
    static Path directory;

    private final PinnedCache cache = new PinnedCache(() -> 100 * GIB);

    @BeforeAll
    static void writeParameterFiles() {
        EmulatedDriver.require();
        try (Backend cpu = new CpuBackend(Workers.common())) {
            for (CircuitId id : List.of(WINDOW, OTHER_WINDOW)) {
                try (ParameterWriter writer = new ParameterWriter(store().setupTarget(id), id.circuit())) {
                    writer.commit(cpu.setup(id.circuit(), Trapdoor.fromSeed(3), writer)
                            .run());
                }
            }
        }
    }

    @AfterEach
    void allMemoryIsGivenBack() {
        until(() -> cache.pinnedBytes() == 0);
        assertThat(List.of(EmulatedDriver.usedBytes(0), EmulatedDriver.usedBytes(1)))
                .containsOnly(0L);
    }

    @Test
    void anIdleKeyIsEvictedForOneThatNeedsItsCardMemory() {
        try (Rig rig = start(config().with(Setting.PRELOAD, List.of(OTHER_WINDOW)), capForOneKey(), Limits.DEFAULT)) {
            assertThat(rig.loaded()).containsExactly(OTHER_WINDOW, OTHER_WINDOW);

            rig.proveSample(WINDOW, 1);
            List<Integer> used = cardsOfPasses(rig.ended);
            assertThat(rig.engine.snapshot().keys())
                    .filteredOn(key -> used.contains(key.card()))
                    .extracting(Snapshot.KeyStatus::circuit)
                    .containsOnly(WINDOW);
        }
    }

    @Test
    void besideNeighboursThatTakeAllAJobWaitsAndTakesTheFirstCardToBeFreed() {
        try (Rig rig = start(config(), CudaOptions.DEFAULT, Limits.DEFAULT);
                Neighbour first = Neighbour.open(0, 4 * GIB);
                Neighbour second = Neighbour.open(1, 4 * GIB)) {
            first.takeAll();
            second.takeAll();
            ProofRequest request = sample(WINDOW, 1);
            Ticket window = rig.prove("window", request);
            until(() -> rig.engine.snapshot().jobs().getFirst().waitingFor() == Snapshot.Wait.CARD_MEMORY);

            second.free();
            rig.assertProves(window, request);
            assertThat(cardsOfPasses(rig.ended).getLast()).isOne();
        }
    }

    /** Pinned memory, of bases and of witnesses, outlives the card through which it was allocated. */
    @Test
    void cardsThatShareOnePinnedCopyTakeOverFromEachOtherWhenTheyFail() {
        EngineConfig config = config().with(Setting.PRELOAD, List.of(WINDOW));
        try (Rig rig = start(config, capForOneKey(), Limits.DEFAULT)) {
            long bases = Query.provingBytes(WINDOW.circuit(), false);
            until(() -> rig.engine.snapshot().keys().stream()
                    .map(key -> key.footprint().hostBytes())
                    .toList()
                    .equals(List.of(bases, bases)));
            assertThat(cache.pinnedBytes()).isEqualTo(bases);

            ProofRequest request = sample(WINDOW, 1);
            Ticket ticket = rig.prove("window", request);
            until(() -> !cardsOfPasses(rig.started).isEmpty());
            int card = cardsOfPasses(rig.started).getFirst();
            EmulatedDriver.breakCard(card, true);
            rig.assertProves(ticket, request);
            assertThat(cardsOfPasses(rig.ended).getLast()).isEqualTo(1 - card);
            assertThat(rig.engine.snapshot().cards().get(card).problem()).contains("CUDA_ERROR_ILLEGAL_ADDRESS");

            rig.engine.reconfigure(config.with(Setting.PIN_BASES, false));
            until(() -> cache.pinnedBytes() == 0);
            EmulatedDriver.breakCard(card, false);
            get(rig.engine.enable(card));
            EmulatedDriver.breakCard(1 - card, true);
            rig.proveSample(WINDOW, 2);
            assertThat(cardsOfPasses(rig.ended).getLast()).isEqualTo(card);
            assertThat(rig.fatal).isNotDone();
        }
    }

    @Test
    void aSnapshotDoesNotWaitForADriverThatHangs() {
        try (Rig rig = start(config(), CudaOptions.DEFAULT, Limits.DEFAULT)) {
            EmulatedDriver.hangCard(0, true);
            try {
                until(() -> EmulatedDriver.blockedCalls() > 0);
                Snapshot snapshot = get(CompletableFuture.supplyAsync(rig.engine::snapshot));
                assertThat(snapshot.cards())
                        .allSatisfy(
                                card -> assertThat(requireNonNull(card.device()).freeBytes())
                                        .isEqualTo(12 * GIB - EmulatedDriver.usedBytes(card.index())));
            } finally {
                EmulatedDriver.hangCard(0, false);
            }
        }
    }

    /** A busy machine can only make it slower. */
    @Test
    void twoCardsTogetherReadNoFasterThanTheLimit() {
        long bases = Query.provingBytes(WINDOW.circuit(), false);
        Limits smallReads = TestCard.cutSmall(Long.MAX_VALUE, OptionalInt.empty());
        try (Rig rig = start(config().with(Setting.MAX_READ_RATE, bases / 2), CudaOptions.DEFAULT, smallReads)) {
            long start = System.nanoTime();
            get(rig.engine.preload(WINDOW));
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(3900));
        }
    }

    private Rig start(EngineConfig config, CudaOptions options, Limits limits) {
        List<CardSpec> cards = IntStream.range(0, EmulatedDriver.CARDS)
                .mapToObj(ordinal -> new CardSpec(
                        CardId.numbered(ordinal),
                        _ -> TestCard.backend(ordinal, options, cache, limits),
                        Set.of(ProofKind.WINDOW_POST)))
                .toList();
        // The emulator's steps are far longer than a card's.
        Rig rig = new Rig(config.with(Setting.STALL_TIMEOUT, Duration.ofMinutes(10)), store(), cards);
        get(rig.engine.start());
        return rig;
    }

    /** Room for the tables of one circuit, and for none of its bases. */
    private static CudaOptions capForOneKey() {
        MemoryNeeds needs = MemoryNeeds.of(Limits.DEFAULT, OTHER_WINDOW.circuit(), false, false);
        try (TestCard test = new TestCard()) {
            return new CudaOptions(
                    test.card.contextBytes()
                            + Planner.URGENT_SCRATCH
                            + Planner.URGENT_KEYS
                            + needs.leastScratch()
                            + CardMemory.rounded(needs.tableBytes()),
                    0);
        }
    }

    private static List<Integer> cardsOfPasses(List<Span> spans) {
        return spans.stream()
                .filter(span -> span.stage() == Span.Stage.QUOTIENT || span.stage() == Span.Stage.SUMS)
                .map(Span::card)
                .toList();
    }

    private static ParameterStore store() {
        return ParameterStore.testFiles(List.of(directory));
    }
}
