package cuzk4j.filecoin.vanilla;

/** A PoSt circuit's dimensions: how many sectors it has, and how many challenges each. */
public record PostShape(int logNodes, int sectors, int challenges) {
    public static PostShape window(int logNodes) {
        int sectors = switch (logNodes) {
            case 30 -> 2349;
            case 31 -> 2300;
            default -> 2;
        };
        return new PostShape(logNodes, sectors, 10);
    }

    /** The one sector of a WinningPoSt enters the circuit once for each of its challenges. */
    public static PostShape winning(int logNodes) {
        return new PostShape(logNodes, 66, 1);
    }

    public TreeShape replicaTree() {
        return TreeShape.replica(logNodes);
    }
}
