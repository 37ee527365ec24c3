package cuzk4j.filecoin.model;

import cuzk4j.filecoin.circuit.PorepCircuit;
import cuzk4j.filecoin.circuit.PostCircuit;
import cuzk4j.filecoin.circuit.SnapCircuit;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.filecoin.vanilla.PostShape;
import cuzk4j.filecoin.vanilla.SnapShape;
import cuzk4j.r1cs.Circuit;

/** What is known of each kind of proof without a request. */
public final class KindFacts {
    /**
     * The numbers of a kind's registered proofs, which come in families of one for each sector size.
     *
     * @param current the first number of the family that providers use today
     */
    public record Numbers(int first, int last, int current) {}

    private KindFacts() {}

    public static Numbers registeredProofs(ProofKind kind) {
        return switch (kind) {
            case POREP -> new Numbers(0, 19, 5);
            case SNAP, WINNING_POST -> new Numbers(0, 4, 0);
            case WINDOW_POST -> new Numbers(5, 14, 10);
        };
    }

    static int partitions(ProofKind kind, SectorSize size) {
        return switch (kind) {
            case POREP -> PorepShape.of(size.logNodes()).partitions();
            case SNAP -> SnapShape.of(size.logNodes()).partitions();
            case WINDOW_POST, WINNING_POST -> 1;
        };
    }

    static int sectors(ProofKind kind, SectorSize size) {
        return kind == ProofKind.WINDOW_POST ? PostShape.window(size.logNodes()).sectors() : 1;
    }

    static String fileStem(ProofKind kind, SectorSize size) {
        return switch (kind) {
            case POREP -> ParameterNames.porep(size);
            case SNAP -> ParameterNames.snap(size);
            case WINDOW_POST -> ParameterNames.post(size, PostShape.window(size.logNodes()));
            case WINNING_POST -> ParameterNames.post(size, PostShape.winning(size.logNodes()));
        };
    }

    static Circuit compile(ProofKind kind, SectorSize size) {
        return switch (kind) {
            case POREP -> PorepCircuit.compile(PorepShape.of(size.logNodes()));
            case SNAP -> SnapCircuit.compile(SnapShape.of(size.logNodes()));
            case WINDOW_POST -> PostCircuit.compile(PostShape.window(size.logNodes()));
            case WINNING_POST -> PostCircuit.compile(PostShape.winning(size.logNodes()));
        };
    }
}
