package cuzk4j.groth16.params;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Point;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/**
 * Stands in for a key's files, to time a back end before they exist. Every query repeats a few megabytes of points of
 * the curve. A back end loads, streams and adds them as it does real ones, but no valid proof comes of them.
 */
public final class StandInFile implements BaseFile {
    /** Enough that an MSM almost never adds a point to itself, which takes a slower path. A prime fits no stride. */
    private static final int DISTINCT_POINTS = 32_749;

    private static final Path NAME = Path.of("stand-in");
    private static final MemorySegment G1_POINTS = powersOfThree(G1.GENERATOR);
    private static final MemorySegment G2_POINTS = powersOfThree(G2.GENERATOR);

    private final VerifyingKey verifyingKey;
    private final KeyForm form;

    public StandInFile(Circuit circuit, boolean prepared) {
        List<G1> inputs = Collections.nCopies(circuit.inputs(), G1.GENERATOR);
        verifyingKey = Trapdoor.fromSeed(0).verifyingKey(inputs);
        form = prepared ? new KeyForm(KeyFormat.NEWEST, inputs) : KeyForm.PLAIN;
    }

    @Override
    public Path path() {
        return NAME;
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
    public Place locate(Query query, long first) {
        return new Place(NAME, first * query.pointBytes());
    }

    @Override
    public void read(Query query, long first, long count, MemorySegment into) {
        MemorySegment points = query == Query.B_G2 ? G2_POINTS : G1_POINTS;
        long size = query.pointBytes();
        long done = 0;
        while (done < count) {
            long from = (first + done) % DISTINCT_POINTS;
            long run = Math.min(count - done, DISTINCT_POINTS - from);
            MemorySegment.copy(points, from * size, into, done * size, run * size);
            done += run;
        }
    }

    @Override
    public void requireUnchanged() {}

    @Override
    public void close() {}

    /** Unlike consecutive multiples, no two pairs of these have the same sum. */
    private static <P extends Point<P>> MemorySegment powersOfThree(P generator) {
        ByteBuffer encoded =
                ByteBuffer.allocateDirect(DISTINCT_POINTS * generator.group().affineBytes());
        for (P point = generator; encoded.hasRemaining(); point = point.twice().add(point)) {
            encoded.put(point.serialize());
        }
        return MemorySegment.ofBuffer(encoded.flip());
    }
}
