package cuzk4j.cuda.setup;

import cuzk4j.cuda.circuit.BaseRange;
import cuzk4j.cuda.circuit.CardCircuit;
import cuzk4j.cuda.circuit.CardCircuit.Side;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Kernel;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.cuda.ntt.Domain;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Groth16's set-up on the card, a block of bases at a time. A base is the generator times a column of the matrices
 * evaluated at tau, which is that column's dot product with the Lagrange polynomials at tau.
 */
public final class SeededBases {
    public static final String STAGE = "setup";

    private static final int STRIPES = 1024;
    private static final int TOTAL_BYTES = 64;

    private record Buffers(
            Region weight, Region totals, Region scalars, Region points, GeneratorTable g1, GeneratorTable g2) {
        static Buffers layOut(Card card, Limits limits, Circuit circuit, Carver room) {
            long largest = Arrays.stream(Query.values())
                    .mapToLong(query -> query.bytes(circuit))
                    .max()
                    .orElseThrow();
            long bytes = Math.max(Math.min(largest, limits.blockBytes()), (long) G1.AFFINE_BYTES * circuit.inputs());
            long count = bytes / G1.AFFINE_BYTES;
            return new Buffers(
                    room.take(Fr.BYTES),
                    room.take((STRIPES + count) * TOTAL_BYTES),
                    room.take(count * Fr.BYTES),
                    room.take(bytes),
                    new GeneratorTable(GroupKernels.of(card, Query.H), circuit.logDomain(), room),
                    new GeneratorTable(GroupKernels.of(card, Query.B_G2), circuit.logDomain() - 2, room));
        }
    }

    private final Card card;
    private final CardCircuit tables;
    private final Circuit circuit;
    private final Trapdoor trapdoor;
    private final RowReach reach;
    private final Region lagrange;
    private final Region unordered;
    private final Buffers buffers;
    private final Powers powers;

    public SeededBases(
            Card card, Limits limits, Circuit circuit, CardCircuit tables, Trapdoor trapdoor, Region scratch) {
        this.card = card;
        this.tables = tables;
        this.circuit = circuit;
        this.trapdoor = trapdoor;
        reach = new RowReach(circuit);
        Carver room = new Carver(scratch);
        powers = Powers.layOut(card, room);
        lagrange = room.take(tables.domain().vectorBytes());
        unordered = room.rest();
        buffers = Buffers.layOut(card, limits, circuit, room);
    }

    /** For a circuit whose domain takes {@code vector} bytes. */
    public static long scratchBytes(Card card, Limits limits, Circuit circuit, long vector) {
        long buffers = Carver.measure(room -> Buffers.layOut(card, limits, circuit, room));
        return Carver.measure(room -> Powers.layOut(card, room)) + vector + Math.max(vector, buffers);
    }

    /** These steps come before any other use. */
    public void prepare(Script script) {
        script.add(STAGE, () -> {
            // Interpolating the powers of tau gives the Lagrange polynomials at tau.
            int logSize = circuit.logDomain();
            powers.fill(Domain.vanishing(logSize), trapdoor.tau(), 1 << logSize, unordered);
            tables.domain().interpolate().run(unordered);
            tables.domain().interpolate().reverse(unordered, lagrange);
        });
        script.add(STAGE, buffers.g1()::prepare);
        script.add(STAGE, buffers.g2()::prepare);
    }

    /** Room for one block. */
    public Region staging() {
        return buffers.points();
    }

    /** Queues the making of at most one block of bases. */
    public void make(Query query, int first, int count, Region points) {
        if (query == Query.H) {
            Fr vanishing = trapdoor.tau().pow(1L << circuit.logDomain()).subtract(Fr.ONE);
            Fr start = trapdoor.tau()
                    .pow(first)
                    .multiply(vanishing)
                    .multiply(trapdoor.delta().invert());
            powers.fill(start, trapdoor.tau(), count, buffers.scalars());
        } else {
            Map<Side, Fr> weights = switch (query) {
                case A -> Map.of(Side.A, Fr.ONE);
                case B_G1, B_G2 -> Map.of(Side.B, Fr.ONE);
                default -> mixedOver(trapdoor.delta());
            };
            sumColumns(BaseRange.of(circuit, query, first, count), tables.members(query), weights);
        }
        (query == Query.B_G2 ? buffers.g2() : buffers.g1()).multiply(buffers.scalars(), count, points);
    }

    /** Waits for the card. */
    public VerifyingKey verifyingKey() {
        int inputs = circuit.inputs();
        sumColumns(BaseRange.ofInputs(circuit), Region.NONE, mixedOver(trapdoor.gamma()));
        buffers.g1().multiply(buffers.scalars(), inputs, buffers.points());
        MemorySegment points = card.compute().read(buffers.points().first((long) G1.AFFINE_BYTES * inputs));
        return trapdoor.verifyingKey(IntStream.range(0, inputs)
                .mapToObj(i -> G1.fromAffine(G1.GROUP.element(points, i)))
                .toList());
    }

    /** The weights of (beta·A + alpha·B + C) / divisor. */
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

    private void sumColumns(BaseRange range, Region members, Map<Side, Fr> weights) {
        Stream stream = card.compute();
        stream.fill(buffers.totals().first((long) (STRIPES + range.bases()) * TOTAL_BYTES), 0);
        int firstRow = reach.firstRow(range);
        int endRow = reach.endRow(range);
        weights.forEach((side, weight) -> {
            stream.write(List.of(weight), buffers.weight());
            Object[] arguments = range.kernelArguments(
                    members, tables.matrix(side), lagrange, buffers.weight(), firstRow, endRow, buffers.totals());
            stream.launch(card.kernel("setup", "addColumns", 256), endRow - firstRow, arguments);
        });
        Kernel readTotals = card.kernel("setup", "readTotals", 256);
        stream.launch(readTotals, range.bases(), buffers.totals(), range.bases(), buffers.scalars());
    }
}
