package cuzk4j.cuda.circuit;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The kernels' {@code Placement}. Each template has some items, such as its rows. This numbers those of all instances in
 * order, and lets a thread find the instance and the template's item that a number stands for.
 */
final class Placement {
    private static final int ITEMS_PER_HINT = 256;
    private static final int INSTANCE_WORDS = 4;

    private final List<Instance> all;
    private final int[] firstOfTemplate;
    private final int[] firstOfInstance;
    private final Region instances;
    private final Region hints;

    /** {@code items} has the count for each template. */
    Placement(Circuit circuit, int[] items, BumpAllocator tables) {
        all = circuit.instances();
        firstOfTemplate = new int[items.length + 1];
        for (int t = 0; t < items.length; t++) {
            firstOfTemplate[t + 1] = firstOfTemplate[t] + items[t];
        }
        firstOfInstance = new int[all.size() + 1];
        for (int i = 0; i < all.size(); i++) {
            firstOfInstance[i + 1] =
                    Math.addExact(firstOfInstance[i], items[all.get(i).template()]);
        }
        instances = tables.take((all.size() + 1L) * INSTANCE_WORDS * Integer.BYTES);
        hints = tables.take((long) Math.ceilDiv(firstOfInstance[all.size()], ITEMS_PER_HINT) * Integer.BYTES);
    }

    /** The number of an instance's first item, or of all items for the instance after the last. */
    int firstOf(int instance) {
        return firstOfInstance[instance];
    }

    /** How many items the templates before this one have. */
    int firstOfTemplate(int template) {
        return firstOfTemplate[template];
    }

    /** The two pointers of the kernels' structure. */
    List<Region> parts() {
        return List.of(instances, hints);
    }

    void write(Stream stream) {
        int[] placed = new int[(all.size() + 1) * INSTANCE_WORDS];
        int[] hinted = new int[Math.toIntExact(hints.bytes() / Integer.BYTES)];
        int word = 0;
        int firstBinding = 0;
        for (int i = 0; i < all.size(); i++) {
            int endHint = Math.ceilDiv(firstOf(i + 1), ITEMS_PER_HINT);
            for (int hint = Math.ceilDiv(firstOf(i), ITEMS_PER_HINT); hint < endHint; hint++) {
                hinted[hint] = i;
            }
            Instance instance = all.get(i);
            placed[word++] = firstOf(i);
            placed[word++] = firstOfTemplate[instance.template()];
            placed[word++] = instance.firstVariable();
            placed[word++] = firstBinding;
            firstBinding += instance.bindings().length;
        }
        placed[word] = firstOf(all.size());
        placed[word + INSTANCE_WORDS - 1] = firstBinding;
        stream.write(MemorySegment.ofArray(placed), instances);
        stream.write(MemorySegment.ofArray(hinted), hints);
    }
}
