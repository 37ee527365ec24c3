package cuzk4j.filecoin.codec;

import cuzk4j.filecoin.merkle.MerkleLayout;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Writes what {@link BincodeReader} reads. */
public final class BincodeWriter {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    public void u64(long value) {
        out.writeBytes(Nodes.littleEndian(Long.BYTES).putLong(value).array());
    }

    public void node(Fr node) {
        out.writeBytes(node.toBytes());
    }

    public <T> void list(List<T> items, Consumer<T> item) {
        u64(items.size());
        items.forEach(item);
    }

    public void path(MerklePath path) {
        MerkleLayout layout = MerkleLayout.of(path.shape());
        out.writeBytes(Nodes.littleEndian(Integer.BYTES).putInt(layout.tag()).array());
        if (layout != MerkleLayout.SINGLE) {
            levels(path, layout);
        }
        node(path.root());
        node(path.leaf());
        if (layout == MerkleLayout.SINGLE) {
            levels(path, layout);
        }
    }

    public ByteBuffer toBuffer() {
        return ByteBuffer.wrap(out.toByteArray());
    }

    private void levels(MerklePath path, MerkleLayout layout) {
        TreeShape shape = path.shape();
        for (int part = 0; part < layout.parts().size(); part++) {
            int first = layout.firstLevel(shape, part);
            int end = layout.firstLevel(shape, part + 1);
            u64(end - first);
            for (int level = first; level < end; level++) {
                u64(shape.arity(level) - 1);
                for (int i = 0; i < shape.arity(level) - 1; i++) {
                    node(path.sibling(level, i));
                }
                u64(path.position(level));
            }
        }
    }
}
