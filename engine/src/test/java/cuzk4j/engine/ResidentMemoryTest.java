package cuzk4j.engine;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.Lane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Measures the process under full-size PoReps, with the witness pool at its largest. It runs only on request. */
@EnabledIfSystemProperty(named = "fake.cards", matches = "\\d+", disabledReason = "a measurement: -Dfake.cards=N")
class ResidentMemoryTest {
    private static final int SECTORS = 4;

    @Test
    void printsThePeak(@TempDir Path directory) throws IOException {
        int count = Integer.getInteger("fake.cards");
        FakeCard[] cards = IntStream.range(0, count).mapToObj(FakeCard::new).toArray(FakeCard[]::new);
        CircuitId circuit = CircuitId.parse("porep-32g");
        try (Rig rig = Rig.started(Rig.config(), ParameterStore.seeded(directory, 1), cards)) {
            List.of(cards).forEach(card -> card.hold(Lane.BULK));
            List<Ticket> tickets = new ArrayList<>();
            for (int sector = 0; sector < SECTORS; sector++) {
                ProofRequest request = Rig.sample(circuit, sector);
                tickets.add(rig.prove("sector-" + sector, request));
                Rig.get(tickets.getLast().released());
            }
            Rig.until(() -> rig.engine.snapshot().jobs().stream()
                    .flatMap(job -> job.partitions().stream())
                    .noneMatch(partition -> partition.state() == Snapshot.PartitionState.WITNESS));
            long queuedBytes = rig.engine.snapshot().memory().queuedBytes();
            List.of(cards).forEach(FakeCard::release);
            assertThat(tickets).allMatch(ticket -> Rig.get(ticket.result()).failure() == null);

            System.out.printf(
                    "%d cards: witness pool %d MiB, a queued sector %d MiB, %s%n",
                    count,
                    rig.engine.snapshot().memory().witnessBytes() >> 20,
                    (queuedBytes / SECTORS) >> 20,
                    Files.readAllLines(Path.of("/proc/self/status")).stream()
                            .filter(line -> line.startsWith("VmHWM"))
                            .findAny()
                            .orElseThrow());
        }
    }
}
