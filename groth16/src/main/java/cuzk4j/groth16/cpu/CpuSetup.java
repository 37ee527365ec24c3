package cuzk4j.groth16.cpu;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.VariableSet;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Groth16's set-up. With the trapdoor known, every base is a generator times a scalar that we can compute. */
final class CpuSetup {
    private static final TaskStage STAGE = TaskStage.SETUP;
    private static final int GRAIN = 768;

    /** Gets consecutive points of a query as an array that it may overwrite, from several threads at once. */
    @FunctionalInterface
    interface Receiver {
        void accept(Query query, long first, MemorySegment points);
    }

    private final Circuit circuit;
    private final Trapdoor trapdoor;
    private final KeyFormat format;
    private final List<Query> queries;
    private final Columns columns;
    private final @Nullable PreparedScalars prepared;
    private final FixedBase<G1> g1;
    private final FixedBase<G2> g2;
    private final G1[] inputs;
    private final G1[] inputBases;

    CpuSetup(Circuit circuit, SeededSrs source, List<Query> queries, Arena arena) {
        this.circuit = circuit;
        this.trapdoor = source.trapdoor();
        this.format = source.format();
        this.queries = queries;
        long inG2 = queries.contains(Query.B_G2) ? Query.B_G2.size(circuit) : 0;
        long all = queries.stream().mapToLong(query -> query.size(circuit)).sum();
        columns = new Columns(circuit, trapdoor.tau(), arena);
        prepared = source.prepared() ? new PreparedScalars(circuit, format.centre(circuit), trapdoor, arena) : null;
        g1 = new FixedBase<>(G1.GROUP, all - inG2, arena);
        g2 = new FixedBase<>(G2.GROUP, inG2, arena);
        inputs = new G1[circuit.inputs()];
        inputBases = new G1[source.prepared() ? circuit.inputs() : 0];
    }

    List<Phase> phases(Receiver receiver) {
        List<Phase> phases = new ArrayList<>(columns.phases(STAGE));
        phases.add(g1.prepare(STAGE));
        phases.add(g2.prepare(STAGE));
        phases.add(fill(inputs, (from, to) -> combined(from, to, trapdoor.gamma())));
        if (prepared != null) {
            phases.addAll(prepared.phases(STAGE));
            phases.add(fill(inputBases, (from, to) -> each(from, to, prepared::shift)));
        }
        queries.forEach(query -> phases.add(make(query, receiver)));
        return phases;
    }

    /** After the phases. */
    VerifyingKey verifyingKey() {
        return trapdoor.verifyingKey(List.of(inputs));
    }

    /** After the phases. */
    KeyForm form() {
        return new KeyForm(format, List.of(inputBases));
    }

    private Phase fill(G1[] points, BiFunction<Integer, Integer, Fr[]> scalars) {
        return Phase.ranges(STAGE, points.length, GRAIN, g1.cost(), (from, to) -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment made = g1.multiply(scalars.apply(from, to), arena);
                for (int i = from; i < to; i++) {
                    points[i] = G1.fromAffine(G1.GROUP.element(made, i - from));
                }
            }
        });
    }

    private Phase make(Query query, Receiver receiver) {
        FixedBase<?> table = query == Query.B_G2 ? g2 : g1;
        int slowness = query == Query.B_G2 ? 3 : 1;
        return Phase.ranges(
                STAGE, query.size(circuit, prepared != null), GRAIN / slowness, slowness * table.cost(), (from, to) -> {
                    try (Arena arena = Arena.ofConfined()) {
                        receiver.accept(query, from, table.multiply(scalars(query, from, to), arena));
                    }
                });
    }

    private Fr[] scalars(Query query, int from, int to) {
        return switch (query) {
            case H -> prepared == null ? powers(from, to) : each(from, to, prepared::g);
            case L -> auxiliaries(circuit.inputs() + from, circuit.inputs() + to);
            case A -> members(circuit.inA(), from, to, columns::a);
            case B_G1, B_G2 -> members(circuit.inB(), from, to, columns::b);
        };
    }

    /** tau^i · (tau^n - 1) / delta. */
    private Fr[] powers(int from, int to) {
        Fr[] powers = new Fr[to - from];
        Fr tau = trapdoor.tau();
        powers[0] = tau.pow(from)
                .multiply(columns.vanishing())
                .multiply(trapdoor.delta().invert());
        for (int i = 1; i < powers.length; i++) {
            powers[i] = powers[i - 1].multiply(tau);
        }
        return powers;
    }

    private Fr[] auxiliaries(int from, int to) {
        Fr[] plain = combined(from, to, trapdoor.delta());
        PreparedScalars shifts = prepared;
        return shifts == null ? plain : each(from, to, variable -> plain[variable - from].add(shifts.shift(variable)));
    }

    /** (beta·A_v + alpha·B_v + C_v) / divisor, for a range of variables. */
    private Fr[] combined(int from, int to, Fr divisor) {
        Fr factor = divisor.invert();
        Fr[] values = new Fr[to - from];
        for (int variable = from; variable < to; variable++) {
            Fr a = trapdoor.beta().multiply(columns.a(variable));
            Fr b = trapdoor.alpha().multiply(columns.b(variable));
            values[variable - from] = a.add(b).add(columns.c(variable)).multiply(factor);
        }
        return values;
    }

    private static Fr[] members(VariableSet set, int fromRank, int toRank, IntFunction<Fr> column) {
        return each(fromRank, toRank, rank -> column.apply(set.select(rank)));
    }

    private static Fr[] each(int from, int to, IntFunction<Fr> value) {
        Fr[] values = new Fr[to - from];
        Arrays.setAll(values, i -> value.apply(from + i));
        return values;
    }
}
