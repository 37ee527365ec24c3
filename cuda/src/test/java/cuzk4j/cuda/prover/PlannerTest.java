package cuzk4j.cuda.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.cuda.TestCard;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.r1cs.Circuit;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static final long MIB = 1 << 20;
    private static final long GIB = 1 << 30;
    private static final Circuit CIRCUIT = new ChainCircuit(4000).circuit;
    private static final long BASES = Planner.PROVING_QUERIES.stream()
            .mapToLong(query -> query.bytes(CIRCUIT))
            .sum();
    private static final MemoryNeeds DEMAND = demand(100 * MIB, 200 * MIB, 300 * MIB);
    private static final Limits LIMITS = TestCard.cutSmall(Long.MAX_VALUE, OptionalInt.empty());

    private final Planner planner = new Planner("The card", LIMITS);

    @Test
    void aLargeCardKeepsEverything() {
        Placement placement = place(DEMAND, List.of(), 0, 4 * GIB);

        assertThat(placement.scratchBytes()).isEqualTo(DEMAND.bestScratch());
        assertThat(placement.footprint().deviceBytes()).isEqualTo(BASES);
        assertThat(placement.footprint().hostBytes()).isZero();
    }

    @Test
    void whatDoesNotFitStreamsAndHStaysLongest() {
        Placement placement = place(DEMAND, List.of(), 0, GIB + 250 * MIB);

        assertThat(placement.scratchBytes()).isEqualTo(DEMAND.goodScratch());
        assertThat(placement.residentBytes()).containsEntry(Query.H, Query.H.bytes(CIRCUIT));
        assertThat(placement.footprint().hostBytes()).isGreaterThan(Query.B_G2.bytes(CIRCUIT) / 2);
    }

    @Test
    void theScratchShrinksForANewKeyButNotBelowWhatLoadedKeysNeed() {
        MemoryNeeds small = demand(2 * MIB, 2 * MIB, 2 * MIB);

        assertThat(place(small, List.of(DEMAND), 300 * MIB, 0).scratchBytes()).isEqualTo(DEMAND.leastScratch());
    }

    @Test
    void aRefusalStatesBytesThatWouldDo() {
        assertThatThrownBy(() -> place(DEMAND, List.of(), 0, 90 * MIB))
                .isInstanceOfSatisfying(InsufficientMemoryException.class, e -> {
                    assertThat(place(DEMAND, List.of(), 0, 90 * MIB + e.shortfall())
                                    .scratchBytes())
                            .isEqualTo(DEMAND.leastScratch());
                });
    }

    @Test
    void anUrgentKeyIsResidentOrRefused() {
        assertThat(planner.urgent(DEMAND, BASES + 30 * MIB).footprint().hostBytes())
                .isZero();
        assertThatThrownBy(() -> planner.urgent(DEMAND, BASES)).isInstanceOf(InsufficientMemoryException.class);
    }

    @Test
    void noPlacementExceedsItsMemoryOrLosesABase() {
        Random random = new Random(3);
        for (int i = 0; i < 500; i++) {
            long available = 130 * MIB + random.nextLong(2 * GIB);
            Placement placement = place(DEMAND, List.of(), 0, available);
            long onCard = placement.footprint().deviceBytes();

            assertThat(placement.scratchBytes()).isBetween(DEMAND.leastScratch(), DEMAND.bestScratch());
            assertThat(placement.scratchBytes() + DEMAND.tableBytes() + onCard).isLessThan(available);
            assertThat(onCard + placement.footprint().hostBytes()).isEqualTo(BASES);
            placement
                    .residentBytes()
                    .forEach((query, bytes) -> assertThat(
                                    bytes == query.bytes(CIRCUIT) || bytes % LIMITS.blockBytes() == 0)
                            .as("%s is cut between blocks", query)
                            .isTrue());
        }
    }

    private Placement place(MemoryNeeds demand, List<MemoryNeeds> loaded, long scratch, long available) {
        return planner.bulk(demand, Planner.PROVING_QUERIES, loaded, scratch, available);
    }

    private static MemoryNeeds demand(long least, long good, long best) {
        return new MemoryNeeds(CIRCUIT, 4 * MIB, List.of(), least, good, best);
    }
}
