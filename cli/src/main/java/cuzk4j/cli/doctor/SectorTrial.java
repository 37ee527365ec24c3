package cuzk4j.cli.doctor;

import cuzk4j.command.session.SampleRequests;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.timing.PassTime;
import cuzk4j.groth16.timing.PassTimer;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Runs some of a sample sector's passes on a card. The host makes the sample in the background, from the start. */
final class SectorTrial {
    /** A card that has taken this long over one circuit gets no pass that the answer can do without. */
    private static final Duration ENOUGH = Duration.ofSeconds(9);

    private static final long ALIGNMENT = 4096;

    /**
     * What a trial found.
     *
     * @param sums for the whole sector
     * @param sharingSectors how many sectors one pass over L, A and B could serve
     */
    record Times(PassTime quotient, PassTime sums, int sharingSectors) {}

    private final CircuitId id;
    private final CompletableFuture<Statement> sample;

    SectorTrial(CircuitId id) {
        this.id = id;
        sample = CompletableFuture.supplyAsync(() -> Statements.decode(
                Samples.request(
                        id.kind(),
                        id.defaultRegisteredProof(),
                        new SampleOptions(1, SampleRequests.MINER, 1, 0),
                        Workers.common()),
                Workers.common()));
    }

    Times run(Backend card, boolean prepared) {
        long end = System.nanoTime() + ENOUGH.toNanos();
        long each = Math.ceilDiv(Witness.bytes(id.circuit()), ALIGNMENT) * ALIGNMENT;
        try (HostMemory memory = card.allocateHost(each * id.partitions())) {
            List<Witness> witnesses = IntStream.range(0, id.partitions())
                    .mapToObj(i -> new Witness(id.circuit(), memory.segment().asSlice(i * each, each)))
                    .toList();
            CompletableFuture<Void> written = sample.thenAcceptAsync(statement -> IntStream.range(0, witnesses.size())
                    .forEach(i -> statement.fillWitness(i, witnesses.get(i), Workers.common())));
            try (PassTimer timer = new PassTimer(card, id.circuit(), prepared)) {
                written.join();
                // This goes first, and so wakes an idle card, because its time counts least.
                PassTime sums = timer.sums(witnesses);
                PassTime quotient = timer.quotient(witnesses.getFirst());
                if (System.nanoTime() - end < 0) {
                    quotient = timer.quotient(witnesses.getLast());
                }
                return new Times(quotient, sums, Math.max(1, timer.maxGroup() / id.partitions()));
            } finally {
                // The memory must outlive its writer.
                written.exceptionally(_ -> null).join();
            }
        }
    }
}
