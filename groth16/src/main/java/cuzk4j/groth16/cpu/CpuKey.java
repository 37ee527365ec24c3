package cuzk4j.groth16.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.cpu.CpuTask.Plan;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.VariableSet;
import cuzk4j.r1cs.Witness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Proves with bases that lie in host memory. */
final class CpuKey implements ProvingKey {
    private static final int MAX_GROUP = 16;
    private static final int GRAIN = 1 << 13;

    private final CpuThreads threads;
    private final CpuLane lane;
    private final Circuit circuit;
    private final VerifyingKey verifyingKey;
    private final KeyForm form;
    private final HostBases bases;
    private final VariableSet auxiliaries;

    CpuKey(
            CpuThreads threads,
            CpuLane lane,
            Circuit circuit,
            VerifyingKey verifyingKey,
            KeyForm form,
            HostBases bases) {
        this.threads = threads;
        this.lane = lane;
        this.circuit = circuit;
        this.verifyingKey = verifyingKey;
        this.form = form;
        this.bases = bases;
        BitSet members = new BitSet();
        members.set(circuit.inputs(), circuit.variables());
        long[] words = Arrays.copyOf(members.toLongArray(), VariableSet.wordsFor(circuit.variables()));
        this.auxiliaries = VariableSet.of(words, circuit.variables());
    }

    @Override
    public Circuit circuit() {
        return circuit;
    }

    @Override
    public VerifyingKey verifyingKey() {
        return verifyingKey;
    }

    @Override
    public KeyForm form() {
        return form;
    }

    @Override
    public Footprint footprint() {
        return new Footprint(0, Query.provingBytes(circuit, form.prepared()));
    }

    @Override
    public Task<G1> quotient(Witness witness) {
        requireOwn(witness);
        return new CpuTask<>(threads, lane, scratch -> {
            if (form.prepared()) {
                DomainQuotient quotient =
                        new DomainQuotient(witness, form.format().centre(circuit), scratch);
                return sumOverH(quotient.phases(), quotient.scalars());
            }
            CpuQuotient quotient = new CpuQuotient(witness, scratch);
            return sumOverH(quotient.phases(), quotient.coefficients());
        });
    }

    /** The bases are at hand, so a group gains nothing here: its witnesses take turns. */
    @Override
    public Task<List<WitnessSums>> sums(List<Witness> group) {
        if (group.isEmpty() || group.size() > MAX_GROUP) {
            throw new IllegalArgumentException("A group has 1 to " + MAX_GROUP + " witnesses, not " + group.size());
        }
        group.forEach(this::requireOwn);
        return new CpuTask<>(threads, lane, scratch -> {
            FrVector scalars = LazyMemory.vector(circuit.fields().size(), scratch);
            List<Phase> phases = new ArrayList<>();
            List<Supplier<WitnessSums>> results = new ArrayList<>();
            for (Witness witness : group) {
                results.add(new WitnessPass(witness, scalars, phases).sums());
            }
            return new Plan<>(phases, () -> results.stream().map(Supplier::get).toList());
        });
    }

    @Override
    public int maxGroup() {
        return MAX_GROUP;
    }

    @Override
    public void close() {
        bases.close();
    }

    private Plan<G1> sumOverH(List<Phase> before, FrVector scalars) {
        PointSum<G1> sum = new PointSum<>(G1.GROUP, bases.of(Query.H));
        List<Phase> phases = new ArrayList<>(before);
        phases.add(sum.addProducts(TaskStage.MSM_H, new Terms.Dense(form.size(Query.H, circuit)), scalars));
        return new Plan<>(phases, sum::total);
    }

    private void requireOwn(Witness witness) {
        if (!bases.isOpen()) {
            throw new IllegalStateException("The key is closed");
        }
        if (!witness.circuit().equals(circuit)) {
            throw new IllegalArgumentException("The witness is for another circuit");
        }
    }

    /** Appends the phases for one witness. Its bits need only additions. */
    private final class WitnessPass {
        private final Witness witness;
        private final FrVector scalars;
        private final List<Phase> phases;

        WitnessPass(Witness witness, FrVector scalars, List<Phase> phases) {
            this.witness = witness;
            this.scalars = scalars;
            this.phases = phases;
        }

        Supplier<WitnessSums> sums() {
            phases.add(Phase.ranges(TaskStage.MSM_FIELDS, scalars.size(), GRAIN, 1, this::makePlain));
            PointSum<G1> a = sum(G1.GROUP, Query.A, circuit.inA());
            PointSum<G2> b = sum(G2.GROUP, Query.B_G2, circuit.inB());
            PointSum<G1> l = sum(G1.GROUP, Query.L, auxiliaries);
            return () -> new WitnessSums(a.total(), b.total(), l.total());
        }

        private <P extends Point<P>> PointSum<P> sum(Group<P> group, Query query, VariableSet withBase) {
            Terms fields = Terms.Variables.fields(withBase, circuit.fields());
            Terms ones = new Terms.Variables(
                    withBase,
                    word -> witness.bits().getAtIndex(JAVA_LONG, word),
                    circuit.fields(),
                    (withBase.size() - fields.size()) / 2);
            PointSum<P> sum = new PointSum<>(group, bases.of(query));
            phases.add(sum.addBases(TaskStage.MSM_BITS, ones));
            phases.add(sum.addProducts(TaskStage.MSM_FIELDS, fields, scalars));
            return sum;
        }

        private void makePlain(int from, int to) {
            for (int i = from; i < to; i++) {
                scalars.set(i, Fr.load(witness.fields(), i).multiply(BoothWindows.TO_PLAIN));
            }
        }
    }
}
