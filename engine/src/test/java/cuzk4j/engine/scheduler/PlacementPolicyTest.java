package cuzk4j.engine.scheduler;

import static cuzk4j.engine.scheduler.World.config;
import static cuzk4j.filecoin.model.ProofKind.POREP;
import static cuzk4j.filecoin.model.ProofKind.SNAP;
import static cuzk4j.filecoin.model.ProofKind.WINDOW_POST;
import static cuzk4j.filecoin.model.ProofKind.WINNING_POST;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Snapshot.Wait;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.engine.scheduler.World.Call;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.r1cs.Witness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A card that reads bases from files, on a small host and beside a neighbour. {@link World} checks the budget throughout. */
class PlacementPolicyTest {
    private static Footprint footprint(World world, ProofKind kind) {
        return world.snapshot().keys().stream()
                .filter(key -> key.circuit().kind() == kind)
                .findAny()
                .orElseThrow()
                .footprint();
    }

    private static List<Integer> groups(World world) {
        return world.cards.getFirst().begun.stream()
                .filter(pass -> pass.stage() == Stage.SUMS)
                .map(pass -> pass.jobs().size())
                .toList();
    }

    /** 12 GiB is what {@code auto} gives under a cgroup of 16. */
    @ParameterizedTest
    @CsvSource({"12, 24", "12, 11", "27, 24", "59, 24", "59, 16", "200, 24"})
    void allKindsProveAndWindowPostCostsPorepNothing(int budget, int cardGibibytes) {
        World world = World.withCard(config(budget).with(Setting.TRANSPORT_BYTES, 5 * Physics.GIB / 2), cardGibibytes);
        world.preload(WINNING_POST);
        List<Call> calls = new ArrayList<>(world.proveMany(POREP, 6));
        world.runUntil(calls.getFirst()::done);
        calls.addAll(world.proveMany(WINDOW_POST, 3));
        world.settle();
        world.runFor(Duration.ofMinutes(4));
        calls.add(world.prove(WINDOW_POST, "later"));
        world.settle();
        SimulatedCard card = world.cards.getFirst();
        assertThat(card.demotions).doesNotContainKey(POREP);
        assertThat(footprint(world, WINDOW_POST).hostBytes()).isZero();

        world.runFor(Duration.ofMinutes(30));
        calls.add(world.prove(WINDOW_POST, "next deadline"));
        world.settle();
        assertThat(footprint(world, WINDOW_POST).deviceBytes()).isZero();
        calls.addAll(
                List.of(world.prove(SNAP, "snap"), world.prove(WINNING_POST, "winning"), world.prove(POREP, "last")));
        world.settle();
        assertThat(calls).allMatch(Call::completed);
        assertThat(card.loads).containsOnlyOnce(Physics.circuit(POREP));
    }

    @Test
    void sealingIsPinnedWhileItIsInUseAndAPreloadForGood() {
        World world = World.withCard(config(200), 24);
        world.cards.getFirst().capacity += Physics.GIB / 2;
        world.preload(WINDOW_POST);
        world.prove(POREP, "porep");
        world.settle();
        assertThat(footprint(world, POREP)).isEqualTo(new Footprint(22 * Physics.GIB, 19 * Physics.GIB, 0));
        world.runFor(Duration.ofMinutes(6));
        assertThat(footprint(world, POREP)).isEqualTo(new Footprint(22 * Physics.GIB, 0, 19 * Physics.GIB));
        assertThat(footprint(world, WINDOW_POST)).isEqualTo(new Footprint(0, 48 * Physics.GIB, 0));
        assertThat(world.snapshot().memory().witnessBytes()).isEqualTo(4 * Physics.GIB + 70 * Physics.MIB);
        assertThat(world.notices(Command.Inform.class).getLast().message())
                .isEqualTo(
                        "card 0 holds the plain key of porep-32g: 22.0 GiB on the card, 0 B in host memory, 19.0 GiB read from the file");
    }

    @Test
    void sectorsShareAPassOnlyWhereItReadsTheFile() {
        for (boolean pin : new boolean[] {true, false}) {
            World world = World.withCard(config(64).with(Setting.PIN_BASES, pin), 24);
            world.preload(POREP);
            world.settle();
            world.proveMany(POREP, 12);
            world.settle();
            assertThat(groups(world)).isEqualTo(pin ? Collections.nCopies(12, 10) : List.of(40, 40, 40));
        }
    }

    @Test
    void aLoadingKeyHoldsUpNoJobWhoseKeyIsThere() {
        World world = World.withCard(config(200), 70);
        world.physics.diskBytesPerSecond = 600 * Physics.MIB;
        world.preload(POREP);
        world.settle();
        Call snap = world.prove(SNAP, "snap");
        Call porep = world.prove(POREP, "porep");
        world.runFor(Duration.ofSeconds(10));
        assertThat(porep.completed()).isTrue();
        assertThat(world.snapshot().jobs()).map(Snapshot.JobStatus::waitingFor).containsExactly(Wait.PARAMETERS);
        world.settle();
        assertThat(snap.completed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void besideANeighbourANewKeyWaitsEvictsNothingAndHoldsUpNobody(boolean fromFiles) {
        World world = World.withCard(config(200), 24);
        world.physics.fromFiles = fromFiles;
        world.prove(POREP, "first");
        world.settle();
        world.crowd(world.cards.getFirst(), Duration.ofMinutes(3));
        Call window = world.prove(WINDOW_POST, "window");
        List<Call> others = List.of(world.prove(POREP, "second"), world.prove(WINNING_POST, "winning"));
        world.runFor(Duration.ofMinutes(2));

        assertThat(others).allMatch(Call::completed);
        assertThat(world.cards.getFirst().loads).containsOnlyOnce(Physics.circuit(POREP));
        assertThat(world.snapshot().cards().getFirst().shortage()).isEqualTo("wpost-32g is waiting: the card is full");
        assertThat(world.notices(Command.Warn.class)).hasSize(1);
        world.settle();
        assertThat(window.completed()).isTrue();
        assertThat(world.snapshot().cards().getFirst().shortage()).isNull();
    }

    @Test
    void theMemorySetAsideForWindowPostHoldsItsWitness() {
        for (CircuitId id :
                List.of(CircuitId.parse("wpost-2k"), CircuitId.parse("wpost-32g"), CircuitId.parse("wpost-64g"))) {
            assertThat(Witness.bytes(id.circuit()))
                    .isLessThanOrEqualTo(id.sectors() * PlacementPolicy.POST_WITNESS_BYTES_PER_SECTOR);
        }
    }
}
