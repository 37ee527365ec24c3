package cuzk4j.math.curve;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import cuzk4j.math.Fr;
import cuzk4j.math.ffi.Blst;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * G1 or G2: makes points, and works on arrays of them.
 *
 * <p>An array of points holds affine x and y in Montgomery form, and all zero for infinity.
 */
public final class Group<P extends Point<P>> {
    private static final int COMPRESSED_FLAG = 0x80;

    private final Blst.Curve functions;
    private final int affineBytes;
    private final Function<long[], P> constructor;

    Group(Blst.Curve functions, int affineBytes, Function<long[], P> constructor) {
        this.functions = functions;
        this.affineBytes = affineBytes;
        this.constructor = constructor;
    }

    /** The size of a point in an array, and also in a parameter file. */
    public int affineBytes() {
        return affineBytes;
    }

    public P infinity() {
        return wrap(new long[jacobianBytes() / Long.BYTES]);
    }

    public P generator() {
        return fromJacobian(((MemorySegment) Blst.call(functions.generator())).reinterpret(jacobianBytes()));
    }

    /** Reads X, Y and Z in Montgomery form from the start of a segment. Z = 0 is infinity. */
    public P fromJacobian(MemorySegment coordinates) {
        P point = wrap(coordinates.asSlice(0, jacobianBytes()).toArray(JAVA_LONG_UNALIGNED));
        return point.isInfinity() ? infinity() : point;
    }

    /** Reads the first point of an array. */
    public P fromAffine(MemorySegment coordinates) {
        P point = infinity();
        Blst.run(functions.fromAffine(), point.jacobian(), coordinates.asSlice(0, affineBytes));
        return point;
    }

    /**
     * Reads what {@link Point#compress} writes.
     *
     * @throws IllegalArgumentException unless it is a point of the subgroup
     */
    public P decompress(byte[] encoded) {
        MemorySegment affine = newAffine();
        if (encoded.length != affineBytes / 2
                || !Blst.decode(functions.uncompress(), affine, MemorySegment.ofArray(encoded))) {
            throw new IllegalArgumentException("not a compressed point of the curve");
        }
        P point = fromAffine(affine);
        if (!point.isInGroup()) {
            throw new IllegalArgumentException("a point outside the subgroup");
        }
        return point;
    }

    /**
     * Reads what {@link Point#serialize} writes. The costly test for the subgroup is left out: this is for parameters,
     * which are trusted by their digest.
     *
     * @throws IllegalArgumentException unless it is a point of the curve
     */
    public P deserialize(byte[] encoded) {
        MemorySegment affine = newAffine();
        if (encoded.length != affineBytes || !deserialize(affine, MemorySegment.ofArray(encoded))) {
            throw new IllegalArgumentException("not a point of the curve");
        }
        return fromAffine(affine);
    }

    /** Turns serialized points into an array in place, and returns the first that is not on the curve. */
    public OptionalLong deserializeAll(MemorySegment points) {
        MemorySegment affine = newAffine();
        for (long index = 0; index < count(points); index++) {
            MemorySegment point = element(points, index);
            if (!deserialize(affine, point)) {
                return OptionalLong.of(index);
            }
            point.copyFrom(affine);
        }
        return OptionalLong.empty();
    }

    /** Turns an array into serialized points in place. */
    public void serializeAll(MemorySegment points) {
        MemorySegment affine = newAffine();
        for (long index = 0; index < count(points); index++) {
            MemorySegment point = element(points, index);
            Blst.run(functions.serialize(), point, affine.copyFrom(point));
        }
    }

    public MemorySegment toArray(List<P> points, Arena arena) {
        MemorySegment array = arena.allocate((long) points.size() * affineBytes, Long.BYTES);
        for (int i = 0; i < points.size(); i++) {
            points.get(i).storeAffine(element(array, i));
        }
        return array;
    }

    /**
     * The sum of scalar i times point i of a native array, by blst's own Pippenger on the calling thread. It shares no
     * code with the provers' multi-scalar multiplications, so it can judge them.
     */
    public P multiScalar(MemorySegment points, List<Fr> scalars) {
        long count = scalars.size();
        if (count < 2) { // blst reads one scalar ahead.
            return count == 0 ? infinity() : fromAffine(points).multiply(scalars.getFirst());
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment plain = arena.allocate(count * Fr.BYTES, Long.BYTES);
            long offset = 0;
            for (Fr scalar : scalars) {
                MemorySegment.copy(scalar.toBytes(), 0, plain, JAVA_BYTE, offset, Fr.BYTES);
                offset += Fr.BYTES;
            }
            MemorySegment sum = arena.allocate(jacobianBytes(), Long.BYTES);
            MemorySegment scratch = arena.allocate((long) Blst.call(functions.pippengerScratch(), count), Long.BYTES);
            MemorySegment bases = consecutive(points.asSlice(0, count * affineBytes), arena);
            Blst.call(functions.pippenger(), sum, bases, count, consecutive(plain, arena), Point.SCALAR_BITS, scratch);
            return fromJacobian(sum);
        }
    }

    /** One point of an array. */
    public MemorySegment element(MemorySegment points, long index) {
        return points.asSlice(index * affineBytes, affineBytes);
    }

    private long count(MemorySegment points) {
        return points.byteSize() / affineBytes;
    }

    Blst.Curve functions() {
        return functions;
    }

    P wrap(long[] limbs) {
        return constructor.apply(limbs);
    }

    /** blst takes lists of pointers, in which a null means that the rest follow the element before. */
    private static MemorySegment consecutive(MemorySegment elements, Arena arena) {
        MemorySegment pointers = arena.allocate(ADDRESS, 2);
        pointers.set(ADDRESS, 0, elements);
        return pointers;
    }

    private boolean deserialize(MemorySegment affine, MemorySegment encoded) {
        return (encoded.get(JAVA_BYTE, 0) & COMPRESSED_FLAG) == 0
                && Blst.decode(functions.deserialize(), affine, encoded);
    }

    private MemorySegment newAffine() {
        return MemorySegment.ofArray(new long[affineBytes / Long.BYTES]);
    }

    private int jacobianBytes() {
        return affineBytes / 2 * 3;
    }
}
