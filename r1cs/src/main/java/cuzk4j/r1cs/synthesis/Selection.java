package cuzk4j.r1cs.synthesis;

import java.util.ArrayList;
import java.util.List;

/** Gadgets that arrange numbers by an index that is given as bits. */
public final class Selection {
    private Selection() {}

    /** The choice at {@code index}. Each bit, from the highest down, halves the list. */
    public static Wire select(ConstraintSystem cs, Bits index, List<Wire> choices) {
        Wire[] remaining = choices.toArray(Wire[]::new);
        for (int bit = index.length() - 1; bit >= 0; bit--) {
            int half = 1 << bit;
            for (int i = 0; i < half; i++) {
                remaining[i] = cs.pick(index.get(bit), remaining[half + i], remaining[i]);
            }
        }
        return remaining[0];
    }

    /** One or seven siblings in their order, with {@code node} put among them at {@code index}. */
    public static List<Wire> insert(ConstraintSystem cs, Bits index, Wire node, List<Wire> siblings) {
        return switch (siblings.size()) {
            case 1 ->
                List.of(
                        cs.pick(index.get(0), siblings.getFirst(), node),
                        cs.pick(index.get(0), node, siblings.getFirst()));
            case 7 -> insertAmongSeven(cs, index, node, siblings);
            default -> throw new IllegalArgumentException("no insertion among " + siblings.size() + " siblings");
        };
    }

    /** Each place takes what it would hold if the node were in its half, or else the sibling that stands there then. */
    private static List<Wire> insertAmongSeven(ConstraintSystem cs, Bits index, Wire node, List<Wire> siblings) {
        Bit low = index.get(0);
        Bit middle = index.get(1);
        Bit inUpperHalf = index.get(2);
        Half half = new Half(cs, low, middle, Gates.and(cs, low.not(), middle.not()), Gates.and(cs, low, middle), node);
        List<Wire> children = new ArrayList<>(8);
        for (int place = 0; place < 4; place++) {
            children.add(cs.pick(inUpperHalf, siblings.get(place), half.at(place, siblings, 0)));
        }
        for (int place = 0; place < 4; place++) {
            children.add(cs.pick(inUpperHalf, half.at(place, siblings, 4), siblings.get(3 + place)));
        }
        return children;
    }

    /** The insertion of a node among three siblings. */
    private record Half(ConstraintSystem cs, Bit low, Bit high, Bit isFirst, Bit isLast, Wire node) {
        Wire at(int place, List<Wire> siblings, int first) {
            return switch (place) {
                case 0 -> cs.pick(isFirst, node, siblings.get(first));
                case 1 -> cs.pick(high, siblings.get(first + 1), cs.pick(low, node, siblings.get(first)));
                case 2 -> cs.pick(high, cs.pick(low, siblings.get(first + 2), node), siblings.get(first + 1));
                default -> cs.pick(isLast, node, siblings.get(first + 2));
            };
        }
    }
}
