package cuzk4j.filecoin.merkle;

import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import cuzk4j.math.poseidon.Poseidon;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.random.RandomGenerator;

/** What all proof kinds do with 32-byte nodes and commitments. */
public final class Nodes {
    /** An {@link Fr} on the heap, with the reference to it. */
    public static final int HEAP_BYTES = 72;

    private Nodes() {}

    /** A request's field of 32 bytes. */
    public static Fr field(String name, ByteBuffer value) {
        if (value.remaining() != Fr.BYTES) {
            throw new InvalidRequestException(name + " must be 32 bytes, but is " + value.remaining());
        }
        byte[] bytes = new byte[Fr.BYTES];
        value.get(value.position(), bytes);
        if (!Fr.isCanonical(bytes, 0)) {
            throw new InvalidRequestException(name + " is outside the field");
        }
        return Fr.fromBytes(bytes, 0);
    }

    public static ByteBuffer toBuffer(Fr node) {
        return ByteBuffer.wrap(node.toBytes());
    }

    /** The low 254 bits, which are always in the field. Changes {@code bytes}. */
    static Fr truncate(byte[] bytes) {
        bytes[Fr.BYTES - 1] &= 0x3f;
        return Fr.fromBytes(bytes, 0);
    }

    public static Fr random(RandomGenerator random) {
        byte[] bytes = new byte[Fr.BYTES];
        random.nextBytes(bytes);
        return truncate(bytes);
    }

    public static Fr commR(Fr commC, Fr rootR) {
        return Poseidon.of(2).hash(commC, rootR);
    }

    /** The parent of the first {@code arity} elements of {@code children}. */
    public static Fr parent(TreeShape.Hasher hasher, long[] children, int arity) {
        long[] work = new long[8];
        if (hasher == TreeShape.Hasher.POSEIDON) {
            Poseidon.of(arity).hash(children, 0, work, 0);
            return Fr.load(work, 0);
        }
        FrArrays.toCanonical(work, 0, children, 0);
        FrArrays.toCanonical(work, 1, children, 1);
        byte[] bytes = new byte[2 * Fr.BYTES];
        words(bytes).put(work);
        return Sha256.toField(bytes);
    }

    public static ByteBuffer littleEndian(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The bytes as little-endian 64-bit words. */
    public static LongBuffer words(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    /** A {@link MerklePath} on the heap: its siblings, its leaf and root, and the headers. */
    public static long pathHeapBytes(TreeShape shape) {
        return (long) Fr.BYTES * shape.siblings() + 3 * HEAP_BYTES;
    }
}
