package cuzk4j.filecoin.vanilla;

/** PoRep's dimensions. {@code challenges} counts those of one partition. */
public record PorepShape(int logNodes, int layers, int partitions, int challenges) {
    public static final int DRG_PARENTS = 6;
    public static final int EXPANDER_PARENTS = 8;
    public static final int PARENTS = DRG_PARENTS + EXPANDER_PARENTS;

    /** A label hashes its parents' labels over and over, until it has taken this many. */
    public static final int LABEL_PARENTS = 37;

    public static PorepShape of(int logNodes) {
        return logNodes < 30 ? new PorepShape(logNodes, 2, 1, 2) : new PorepShape(logNodes, 11, 10, 18);
    }

    public TreeShape dataTree() {
        return TreeShape.data(logNodes);
    }

    public TreeShape replicaTree() {
        return TreeShape.replica(logNodes);
    }
}
