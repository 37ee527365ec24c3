package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.bases.HostBlock;
import cuzk4j.cuda.circuit.CardCircuit;
import cuzk4j.cuda.circuit.Evaluation;
import cuzk4j.cuda.circuit.WitnessWindow;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.ScriptedTask;
import cuzk4j.cuda.task.Workspace;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A proving key on a card. It owns its tables and bases from the moment that its load begins. */
public final class CudaKey implements ProvingKey {
    private final Workspace workspace;
    private final CardMemory memory;
    private final Limits limits;
    private final MemoryNeeds demand;
    private final Footprint footprint;
    private final Consumer<CudaKey> onClose;
    private final Region tableMemory;
    private final CardCircuit tables;
    private final Map<Query, Bases> bases = new EnumMap<>(Query.class);
    private @Nullable VerifyingKey verifyingKey;
    private boolean closed;

    /** Takes the memory that {@code placement} names, or none. */
    public CudaKey(
            Workspace workspace,
            CardMemory memory,
            Limits limits,
            Placement placement,
            SrsSource source,
            Consumer<CudaKey> onClose) {
        this.workspace = workspace;
        this.memory = memory;
        this.limits = limits;
        this.onClose = onClose;
        demand = placement.demand();
        footprint = placement.footprint();
        Circuit circuit = demand.circuit();
        tableMemory = memory.allocate(demand.tableBytes());
        tables = new CardCircuit(card(), circuit, new Carver(tableMemory));
        try {
            placement.residentBytes().forEach((query, bytes) -> {
                Bases.Sharer sharer =
                        (first, count) -> HostBlock.share(new HostBlock.Key(source, circuit, query, first, count));
                Region resident = memory.allocate(bytes);
                bases.put(query, new Bases(card(), query, query.size(circuit), resident, limits.blockBytes(), sharer));
            });
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public Circuit circuit() {
        return demand.circuit();
    }

    @Override
    public VerifyingKey verifyingKey() {
        return Objects.requireNonNull(verifyingKey, "The key is still loading");
    }

    @Override
    public Footprint footprint() {
        return footprint;
    }

    @Override
    public Task<G1> quotient(Witness witness) {
        check(List.of(witness));
        return new ScriptedTask<>(
                workspace, Evaluation.STAGE, script -> Quotient.write(script, this, witness, workspace.scratch()));
    }

    @Override
    public Task<List<WitnessSums>> sums(List<Witness> group) {
        check(group);
        List<Witness> witnesses = List.copyOf(group);
        return new ScriptedTask<>(
                workspace, "msm-bits", script -> WitnessPass.write(script, this, witnesses, workspace.scratch()));
    }

    @Override
    public int maxGroup() {
        return WitnessPass.maxGroup(circuit());
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            card().enterQuietly();
            bases.values().forEach(query -> query.release(memory));
            memory.release(tableMemory);
            onClose.accept(this);
        }
    }

    void loaded(VerifyingKey key) {
        verifyingKey = key;
    }

    public Card card() {
        return workspace.card();
    }

    public Workspace workspace() {
        return workspace;
    }

    public Limits limits() {
        return limits;
    }

    public MemoryNeeds demand() {
        return demand;
    }

    public CardCircuit tables() {
        return tables;
    }

    Bases bases(Query query) {
        return Objects.requireNonNull(bases.get(query));
    }

    /** The blocks of all queries, in the order of a parameter file. */
    public List<Bases.Block> blocks() {
        return bases.values().stream().flatMap(query -> query.blocks().stream()).toList();
    }

    /** The whole witness at once if that fits into {@code room}. */
    List<WitnessWindow> witnessWindows(long room) {
        List<WitnessWindow> whole = List.of(WitnessWindow.whole(circuit()));
        return limits.wholeWitness() && Evaluation.bytes(circuit(), whole) <= room ? whole : demand.windows();
    }

    private void check(List<Witness> group) {
        if (closed) {
            throw new IllegalStateException("The key has been evicted");
        }
        if (group.isEmpty() || group.size() > maxGroup()) {
            throw new IllegalArgumentException("A group holds 1 to " + maxGroup() + " witnesses, not " + group.size());
        }
        if (!group.stream().allMatch(witness -> witness.circuit().equals(circuit()))) {
            throw new IllegalArgumentException("The witness belongs to another circuit");
        }
    }
}
