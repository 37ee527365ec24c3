package cuzk4j.groth16;

import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.nio.ByteBuffer;

/** The proof of one partition. */
public record Proof(G1 a, G2 b, G1 c) {
    public static final int BYTES = 192;

    /**
     * Reads three compressed points.
     *
     * @throws IllegalArgumentException if the chain would refuse to read them
     */
    public static Proof fromBytes(byte[] bytes) {
        if (bytes.length != BYTES) {
            throw new IllegalArgumentException("A proof has " + BYTES + " bytes, not " + bytes.length);
        }
        ByteBuffer from = ByteBuffer.wrap(bytes);
        return new Proof(point(from, G1.GROUP, "A"), point(from, G2.GROUP, "B"), point(from, G1.GROUP, "C"));
    }

    public byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .put(a.compress())
                .put(b.compress())
                .put(c.compress())
                .array();
    }

    private static <P extends Point<P>> P point(ByteBuffer from, Group<P> group, String name) {
        byte[] encoded = new byte[group.affineBytes() / 2];
        from.get(encoded);
        P point;
        try {
            point = group.decompress(encoded);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The proof's " + name + " is " + e.getMessage(), e);
        }
        if (point.isInfinity()) {
            throw new IllegalArgumentException("The proof's " + name + " is the point at infinity");
        }
        return point;
    }
}
