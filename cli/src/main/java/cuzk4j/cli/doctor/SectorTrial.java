package cuzk4j.cli.doctor;

import cuzk4j.command.session.SampleRequests;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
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
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Runs some passes of sample sectors on a card. The host makes the samples in the background, from the start. */
final class SectorTrial {
    /** A card that has taken this long over one circuit gets no pass that the answer can do without. */
    private static final Duration ENOUGH = Duration.ofSeconds(9);

    private static final long ALIGNMENT = 4096;

    /**
     * What a trial found.
     *
     * @param quotient of a sector that is full of data
     * @param sparseQuotient of one that is filled to {@link #sparseFilling}, if there was time and the key gains from it
     * @param sums for the whole sector
     * @param sharingSectors how many sectors one pass over L, A and B could serve
     */
    record Times(PassTime quotient, Optional<PassTime> sparseQuotient, PassTime sums, int sharingSectors) {}

    private final CircuitId id;
    private final CompletableFuture<Statement> full;
    private final CompletableFuture<Statement> sparse;

    SectorTrial(CircuitId id) {
        this.id = id;
        full = CompletableFuture.supplyAsync(() -> sample(id, SampleOptions.FULL));
        sparse = full.thenApplyAsync(_ -> sample(id, sparseFilling(id)));
    }

    /** In percent. Committed capacity is empty, and a deal is padded with up to half a sector of zeros. */
    static int sparseFilling(CircuitId id) {
        return id.kind() == ProofKind.POREP ? 0 : 50;
    }

    Times run(Backend card, boolean prepared) {
        long end = System.nanoTime() + ENOUGH.toNanos();
        long each = Math.ceilDiv(Witness.bytes(id.circuit()), ALIGNMENT) * ALIGNMENT;
        try (HostMemory memory = card.allocateHost(each * id.partitions())) {
            List<Witness> witnesses = IntStream.range(0, id.partitions())
                    .mapToObj(i -> new Witness(id.circuit(), memory.segment().asSlice(i * each, each)))
                    .toList();
            CompletableFuture<Void> written = full.thenAcceptAsync(statement -> IntStream.range(0, witnesses.size())
                    .forEach(i -> statement.fillWitness(i, witnesses.get(i), Workers.common())));
            try (PassTimer timer = new PassTimer(card, id.circuit(), prepared)) {
                written.join();
                // This goes first, and so wakes an idle card, because its time counts least.
                PassTime sums = timer.sums(witnesses);
                PassTime quotient = timer.quotient(witnesses.getFirst());
                if (System.nanoTime() - end < 0) {
                    // Again, now that the driver has loaded every kernel.
                    quotient = timer.quotient(witnesses.getLast());
                }
                Optional<PassTime> sparseQuotient = prepared && System.nanoTime() - end < 0
                        ? Optional.of(sparseQuotient(timer, witnesses.getFirst()))
                        : Optional.empty();
                return new Times(quotient, sparseQuotient, sums, Math.max(1, timer.maxGroup() / id.partitions()));
            } finally {
                // The memory must outlive its writer.
                written.exceptionally(_ -> null).join();
            }
        }
    }

    /** The first partition of a half-filled update lies over data, and the last over zeros. */
    private PassTime sparseQuotient(PassTimer timer, Witness witness) {
        sparse.join().fillWitness(0, witness, Workers.common());
        PassTime first = timer.quotient(witness);
        sparse.join().fillWitness(id.partitions() - 1, witness, Workers.common());
        return first.meanWith(timer.quotient(witness));
    }

    private static Statement sample(CircuitId id, int filled) {
        SampleOptions options = new SampleOptions(1, SampleRequests.MINER, 1, 0, filled);
        return Statements.decode(
                Samples.request(id.kind(), id.defaultRegisteredProof(), options, Workers.common()), Workers.common());
    }
}
