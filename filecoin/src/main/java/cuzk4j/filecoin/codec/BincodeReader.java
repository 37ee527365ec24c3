package cuzk4j.filecoin.codec;

import cuzk4j.filecoin.merkle.MerkleLayout;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads one entry of {@code vanilla_proofs}. The caller knows every list's length from the sector size, so a length
 * prefix is only ever compared. Each method takes the name of what it reads, for the message.
 */
public final class BincodeReader {
    /** The entry has the right shape so far, but a hash in it is not a field element. */
    public static final class OutsideFieldException extends InvalidRequestException {
        private OutsideFieldException(String message) {
            super(message);
        }
    }

    private final ByteBuffer bytes;
    private final int entry;
    private final long[] single = new long[4];
    private int valueStart;

    public BincodeReader(ProofRequest request, int entry) {
        this.bytes = request.vanillaProofs().get(entry).slice().order(ByteOrder.LITTLE_ENDIAN);
        this.entry = entry;
    }

    public long u64(String what) {
        need(Long.BYTES, what);
        return bytes.getLong();
    }

    public Fr node(String what) {
        node(what, single, 0);
        return Fr.load(single, 0);
    }

    public void length(int expected, String what) {
        long found = u64(what);
        if (found != expected) {
            throw invalid("expected %d %s, but found %s".formatted(expected, what, Long.toUnsignedString(found)));
        }
    }

    public <T> List<T> list(int length, String what, Supplier<T> item) {
        length(length, what);
        List<T> items = new ArrayList<>(length);
        for (int i = 0; i < length; i++) {
            items.add(item.get());
        }
        return List.copyOf(items);
    }

    public MerklePath path(TreeShape shape) {
        MerkleLayout layout = MerkleLayout.of(shape);
        need(Integer.BYTES, "a Merkle proof's type");
        int tag = bytes.getInt();
        if (tag != layout.tag()) {
            throw invalid("expected a Merkle proof of type %d (%s) for this sector size, but found type %s"
                    .formatted(layout.tag(), layout.jsonName(), Integer.toUnsignedString(tag)));
        }
        long[] siblings = new long[4 * shape.siblings()];
        if (layout == MerkleLayout.SINGLE) {
            Fr root = node("a root");
            Fr leaf = node("a leaf");
            return new MerklePath(shape, levels(shape, layout, siblings), leaf, root, siblings);
        }
        long index = levels(shape, layout, siblings);
        Fr root = node("a root");
        return new MerklePath(shape, index, node("a leaf"), root, siblings);
    }

    public void end() {
        valueStart = bytes.position();
        if (bytes.hasRemaining()) {
            throw invalid(bytes.remaining() + " trailing bytes follow the proof");
        }
    }

    /** Fills in the siblings, and returns the index that the positions spell. */
    private long levels(TreeShape shape, MerkleLayout layout, long[] siblings) {
        long index = 0;
        for (int part = 0; part < layout.parts().size(); part++) {
            int first = layout.firstLevel(shape, part);
            int end = layout.firstLevel(shape, part + 1);
            length(end - first, "path levels");
            for (int level = first; level < end; level++) {
                index |= level(shape, level, siblings) << shape.bitsBelow(level);
            }
        }
        return index;
    }

    private long level(TreeShape shape, int level, long[] siblings) {
        int arity = shape.arity(level);
        int first = shape.firstSibling(level);
        length(arity - 1, "siblings");
        for (int i = 0; i < arity - 1; i++) {
            node("a sibling", siblings, first + i);
        }
        long position = u64("a path's index");
        if (position < 0 || position >= arity) {
            throw invalid(
                    "a path's index is %s, but must be below %d".formatted(Long.toUnsignedString(position), arity));
        }
        return position;
    }

    private void node(String what, long[] out, int at) {
        need(Fr.BYTES, what);
        for (int limb = 0; limb < 4; limb++) {
            out[4 * at + limb] = bytes.getLong();
        }
        if (!FrArrays.isReduced(out, at)) {
            throw new OutsideFieldException(place() + what + " is outside the field");
        }
        FrArrays.fromCanonical(out, at, out, at);
    }

    private void need(int count, String what) {
        valueStart = bytes.position();
        if (bytes.remaining() < count) {
            throw invalid("the entry is cut short: it ends after %d bytes, in %s".formatted(bytes.limit(), what));
        }
    }

    private InvalidRequestException invalid(String problem) {
        return new InvalidRequestException(place() + problem);
    }

    private String place() {
        return "vanilla_proofs[%d], byte %d: ".formatted(entry, valueStart);
    }
}
