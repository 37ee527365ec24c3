package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.KeyBases;
import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.cuda.bases.ReaderPool;
import cuzk4j.cuda.circuit.CardCircuit;
import cuzk4j.cuda.circuit.Evaluation;
import cuzk4j.cuda.circuit.WitnessWindow;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.GrowableBuffer;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.ScriptedTask;
import cuzk4j.cuda.task.Workspace;
import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.prepare.Payoff;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A proving key on a card. Its tables and its resident bases lie in one buffer, which it owns from the start. */
final class CudaKey implements ProvingKey {
    private final KeyRequest request;
    private final Workspace workspace;
    private final Limits limits;
    private final Consumer<CudaKey> onClose;
    private final GrowableBuffer buffer;
    private final CardCircuit tables;
    private final KeyBases bases;
    private final List<WitnessWindow> windows;

    /** It takes most of a second to estimate, which the card's thread does not have. */
    private final CompletableFuture<Double> scalarShare;

    private @Nullable CompletableFuture<Void> allocation;
    private @Nullable VerifyingKey verifyingKey;
    private KeyForm form = KeyForm.PLAIN;
    private boolean loaded;
    private boolean closed;

    CudaKey(
            KeyRequest request,
            Workspace workspace,
            CardMemory memory,
            ReaderPool readers,
            PinnedCache cache,
            Limits limits,
            Consumer<CudaKey> onClose) {
        this.request = request;
        this.workspace = workspace;
        this.limits = limits;
        this.onClose = onClose;
        Circuit circuit = request.circuit();
        if (request.source() instanceof BaseFile file) {
            readers.start();
            verifyingKey = file.verifyingKey();
            form = file.form();
        }
        windows = WitnessWindow.split(circuit, limits.witnessBytes());
        boolean prepared = request.source().prepared();
        scalarShare = prepared && !workspace.isUrgent()
                ? CompletableFuture.supplyAsync(
                        () -> Payoff.of(circuit).scalarShare() * (1L << circuit.logDomain()) / circuit.rows())
                : CompletableFuture.completedFuture(1.0);
        long tableBytes = request.needs().tableBytes();
        buffer = memory.growable(tableBytes + Query.provingBytes(circuit, prepared));
        tables = new CardCircuit(circuit, request.source().format(), new BumpAllocator(buffer.span()));
        bases = new KeyBases(card(), readers, cache, limits, request.source(), circuit, buffer, tableBytes);
    }

    @Override
    public Circuit circuit() {
        return request.circuit();
    }

    @Override
    public VerifyingKey verifyingKey() {
        return Objects.requireNonNull(verifyingKey, "The key is still loading");
    }

    @Override
    public KeyForm form() {
        return form;
    }

    @Override
    public Footprint footprint() {
        return bases.footprint();
    }

    @Override
    public Optional<RuntimeException> moveFailure() {
        return bases.failure();
    }

    @Override
    public Task<G1> quotient(Witness witness) {
        check(List.of(witness));
        return new ScriptedTask<>(workspace, script -> Quotient.write(script, this, witness, workspace.scratch()));
    }

    @Override
    public Task<List<WitnessSums>> sums(List<Witness> group) {
        check(group);
        List<Witness> witnesses = List.copyOf(group);
        return new ScriptedTask<>(workspace, script -> WitnessPass.write(script, this, witnesses, workspace.scratch()));
    }

    @Override
    public boolean followsWitness() {
        return true;
    }

    @Override
    public int maxGroup() {
        return WitnessPass.maxGroup(circuit(), footprint().fileBytes() > 0);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            card().makeCurrentQuietly();
            bases.close();
            buffer.close();
            onClose.accept(this);
        }
    }

    /** {@code memory} completes when the card memory for {@link #neededBytes} and the least scratch is mapped. */
    void setAllocation(CompletableFuture<Void> memory) {
        allocation = memory;
    }

    boolean hasAllocation() {
        return allocation != null;
    }

    CompletableFuture<Void> allocation() {
        return Objects.requireNonNull(allocation);
    }

    /** The card memory that it cannot do without. */
    long neededBytes() {
        return request.source() instanceof BaseFile ? request.needs().tableBytes() : bases.bufferBytes();
    }

    /** Bases that have no file stay where they were first put. */
    OptionalLong fixedBytes() {
        return request.source() instanceof BaseFile || !hasAllocation()
                ? OptionalLong.empty()
                : OptionalLong.of(bases.bufferBytes() - request.needs().tableBytes());
    }

    void setVerifyingKey(VerifyingKey key) {
        verifyingKey = key;
    }

    void setForm(KeyForm made) {
        form = made;
    }

    /** Its tables are in place, so that bases may follow. */
    void markLoaded() {
        loaded = true;
    }

    boolean isLoaded() {
        return loaded;
    }

    KeyRequest request() {
        return request;
    }

    Card card() {
        return workspace.card();
    }

    Workspace workspace() {
        return workspace;
    }

    Limits limits() {
        return limits;
    }

    GrowableBuffer buffer() {
        return buffer;
    }

    CardCircuit tables() {
        return tables;
    }

    KeyBases bases() {
        return bases;
    }

    /** The share of the quotient's scalars that is expected not to be zero. */
    double scalarShare() {
        return scalarShare.getNow(1.0);
    }

    /** The whole witness at once if that fits into {@code room}. */
    List<WitnessWindow> witnessWindows(long room) {
        List<WitnessWindow> whole = List.of(WitnessWindow.whole(circuit()));
        return limits.wholeWitness() && Evaluation.bytes(circuit(), whole) <= room ? whole : windows;
    }

    /** Any key with a file takes the larger group, since its bases may have been pinned after the group was formed. */
    private void check(List<Witness> group) {
        int most = WitnessPass.maxGroup(circuit(), request.source() instanceof BaseFile);
        if (closed) {
            throw new IllegalStateException("The key has been evicted");
        }
        if (group.isEmpty() || group.size() > most) {
            throw new IllegalArgumentException("A group holds 1 to " + most + " witnesses, not " + group.size());
        }
        if (!group.stream().allMatch(witness -> witness.circuit().equals(circuit()))) {
            throw new IllegalArgumentException("The witness belongs to another circuit");
        }
    }
}
