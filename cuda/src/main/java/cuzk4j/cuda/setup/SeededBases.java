package cuzk4j.cuda.setup;

import static cuzk4j.groth16.backend.TaskStage.SETUP;

import cuzk4j.cuda.circuit.BaseRange;
import cuzk4j.cuda.circuit.CardCircuit;
import cuzk4j.cuda.circuit.CardCircuit.Side;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Shift;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Groth16's set-up on the card, a block of bases at a time. A base is the generator times a scalar, and the scalar of a
 * variable is the dot product of its column of the matrices with some {@link RowWeights}.
 */
public final class SeededBases {
    private static final int STRIPES = 1024;
    private static final int TOTAL_BYTES = 64;

    /** {@code variables} gathers the scalars of a prepared key's L′, which come from several sets of weights. */
    private record Buffers(
            Powers powers,
            Region rows,
            Region variables,
            Region factor,
            Region totals,
            Region scalars,
            Region points,
            GeneratorTable g1,
            GeneratorTable g2) {
        static Buffers layOut(Limits limits, Circuit circuit, boolean prepared, BumpAllocator room) {
            long largest = Arrays.stream(Query.values())
                    .mapToLong(query -> query.bytes(circuit, prepared))
                    .max()
                    .orElseThrow();
            long bytes = Math.max(Math.min(largest, limits.slabBytes()), (long) G1.AFFINE_BYTES * circuit.inputs());
            long count = bytes / G1.AFFINE_BYTES;
            return new Buffers(
                    Powers.layOut(room),
                    room.take((long) Fr.BYTES << circuit.logDomain()),
                    room.take(prepared ? (long) Fr.BYTES * circuit.variables() : 0),
                    room.take(Fr.BYTES),
                    room.take((STRIPES + count) * TOTAL_BYTES),
                    room.take(count * Fr.BYTES),
                    room.take(bytes),
                    new GeneratorTable(G1.GROUP, circuit.logDomain(), room),
                    new GeneratorTable(G2.GROUP, circuit.logDomain() - 2, room));
        }
    }

    private final Card card;
    private final CardCircuit tables;
    private final Circuit circuit;
    private final Trapdoor trapdoor;
    private final KeyFormat format;
    private final boolean prepared;
    private final RowReach reach;
    private final Buffers buffers;
    private final RowWeights weights;

    public SeededBases(Card card, Limits limits, CardCircuit tables, SeededSrs source, Region scratch) {
        this.card = card;
        this.tables = tables;
        circuit = tables.circuit();
        trapdoor = source.trapdoor();
        format = source.format();
        prepared = source.prepared();
        reach = new RowReach(circuit);
        buffers = Buffers.layOut(limits, circuit, prepared, new BumpAllocator(scratch));
        weights = new RowWeights(card, tables, trapdoor, buffers.powers(), buffers.rows());
    }

    public static long scratchBytes(Limits limits, Circuit circuit, boolean prepared) {
        return BumpAllocator.measure(room -> Buffers.layOut(limits, circuit, prepared, room));
    }

    /** These steps come before any other use. */
    public void prepare(Script script) {
        script.add(SETUP, () -> buffers.g1().prepare(card));
        script.add(SETUP, () -> buffers.g2().prepare(card));
    }

    /** Capacity for one block. */
    public Region staging() {
        return buffers.points();
    }

    public void verifyingKey(Script script, Consumer<VerifyingKey> receiver) {
        weights.lagrange(script);
        script.add(SETUP, () -> {
            BaseRange inputs = BaseRange.ofVariables(circuit, 0, circuit.inputs());
            sumColumns(inputs, Region.NONE, mixedOver(trapdoor.gamma()), Region.NONE, buffers.scalars());
            receiver.accept(trapdoor.verifyingKey(inputPoints(buffers.scalars())));
        });
    }

    /** These steps come before the making of a query's blocks. Those of a prepared L also give the key's form. */
    public void begin(Script script, Query query, Consumer<KeyForm> receiver) {
        if (query == Query.H) {
            if (prepared) {
                weights.g(script);
            }
        } else if (query == Query.L && prepared) {
            script.add(SETUP, () -> card.compute().fill(buffers.variables(), 0));
            weights.lagrange(script);
            gather(script, circuit.inputs(), mixedOver(trapdoor.delta()));
            for (Shift term : Shift.of(format.centre(circuit))) {
                weights.shift(script, term);
                gather(script, 0, Map.of(sideOf(term), Fr.ONE));
            }
            script.add(SETUP, () -> receiver.accept(new KeyForm(format, inputPoints(buffers.variables()))));
        } else {
            weights.lagrange(script);
        }
    }

    /** Queues the making of at most one block of bases. */
    public void make(Query query, int first, int count, Region points) {
        GeneratorTable table = query == Query.B_G2 ? buffers.g2() : buffers.g1();
        table.multiply(card, scalars(query, first, count), count, points);
    }

    private Region scalars(Query query, int first, int count) {
        if (prepared && query == Query.H) {
            return buffers.rows().from((long) Fr.BYTES * first);
        } else if (prepared && query == Query.L) {
            return buffers.variables().from((long) Fr.BYTES * (circuit.inputs() + first));
        } else if (query == Query.H) {
            Fr start = trapdoor.tau().pow(first).multiply(weights.firstOfH());
            buffers.powers().fill(card, start, trapdoor.tau(), count, buffers.scalars());
        } else {
            Map<Side, Fr> factors = switch (query) {
                case A -> Map.of(Side.A, Fr.ONE);
                case B_G1, B_G2 -> Map.of(Side.B, Fr.ONE);
                default -> mixedOver(trapdoor.delta());
            };
            BaseRange range = BaseRange.of(circuit, query, first, count);
            sumColumns(range, tables.members(query), factors, Region.NONE, buffers.scalars());
        }
        return buffers.scalars();
    }

    private static Side sideOf(Shift term) {
        return switch (term) {
            case A -> Side.A;
            case B -> Side.B;
            case C -> Side.C;
        };
    }

    /** Adds columns to the scalars of the variables from {@code start} on. */
    private void gather(Script script, int start, Map<Side, Fr> factors) {
        int each = (int) (buffers.scalars().bytes() / Fr.BYTES);
        for (int first = start; first < circuit.variables(); first += each) {
            BaseRange range = BaseRange.ofVariables(circuit, first, Math.min(each, circuit.variables() - first));
            Region sums = buffers.variables().from((long) Fr.BYTES * first);
            script.add(SETUP, () -> sumColumns(range, Region.NONE, factors, sums, sums));
        }
    }

    /** Waits for the card. */
    private List<G1> inputPoints(Region scalars) {
        int inputs = circuit.inputs();
        buffers.g1().multiply(card, scalars, inputs, buffers.points());
        MemorySegment points = card.compute().read(buffers.points().first((long) G1.AFFINE_BYTES * inputs));
        return IntStream.range(0, inputs)
                .mapToObj(i -> G1.fromAffine(G1.GROUP.element(points, i)))
                .toList();
    }

    /** The factors of (beta·A + alpha·B + C) / divisor. */
    private Map<Side, Fr> mixedOver(Fr divisor) {
        Fr scale = divisor.invert();
        return Map.of(
                Side.A,
                trapdoor.beta().multiply(scale),
                Side.B,
                trapdoor.alpha().multiply(scale),
                Side.C,
                scale);
    }

    private void sumColumns(BaseRange range, Region members, Map<Side, Fr> factors, Region addends, Region out) {
        Stream stream = card.compute();
        stream.fill(buffers.totals().first((long) (STRIPES + range.bases()) * TOTAL_BYTES), 0);
        int firstRow = reach.firstRow(range);
        int endRow = reach.endRow(range);
        factors.forEach((side, factor) -> {
            stream.write(List.of(factor), buffers.factor());
            Object[] arguments = range.kernelArguments(
                    members, tables.matrix(side), buffers.rows(), buffers.factor(), firstRow, endRow, buffers.totals());
            card.launch("addColumns", endRow - firstRow, arguments);
        });
        card.launch("readTotals", range.bases(), buffers.totals(), range.bases(), addends, out);
    }
}
