package cuzk4j.groth16;

import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Point;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What checks a circuit's proofs: all of a {@code .vk} file, and the head of a {@code .params} file.
 *
 * @param inputs one point for each input, the constant one first
 */
public record VerifyingKey(G1 alpha, G1 betaG1, G2 betaG2, G2 gamma, G1 deltaG1, G2 deltaG2, List<G1> inputs) {
    /** The six points, which the count of the inputs follows. */
    private static final int POINTS_BYTES = 3 * G1.AFFINE_BYTES + 3 * G2.AFFINE_BYTES;

    public VerifyingKey {
        inputs = List.copyOf(inputs);
    }

    /** The length of the encoding of a key with so many inputs. */
    public static long bytes(int inputs) {
        return POINTS_BYTES + Integer.BYTES + (long) inputs * G1.AFFINE_BYTES;
    }

    /** The contents of a {@code .vk} file. */
    public byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(bytes(inputs.size())));
        List.<Point<?>>of(alpha, betaG1, betaG2, gamma, deltaG1, deltaG2).forEach(point -> out.put(point.serialize()));
        out.putInt(inputs.size());
        inputs.forEach(point -> out.put(point.serialize()));
        return out.array();
    }
}
