package cuzk4j.filecoin.porep;

import static cuzk4j.filecoin.vanilla.PorepShape.DRG_PARENTS;
import static cuzk4j.filecoin.vanilla.PorepShape.PARENTS;

import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.merkle.TreeCheck;
import cuzk4j.filecoin.vanilla.Column;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.filecoin.vanilla.PorepChallenge;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Checks on the host all that PoRep's circuit enforces, and says where a request fails it. */
final class PorepCheck {
    private final Phase1 phase1;
    private final PorepShape shape;
    private final List<Opened> challenges;

    /** One challenge: what the request opens, and what it should. */
    private record Opened(int partition, int index, PorepChallenge given, PorepStatement.Challenge derived) {
        Supplier<String> place(String part) {
            return () -> "vanilla_proof, partition %d, challenge %d: %s".formatted(partition, index, part);
        }

        InvalidRequestException invalid(String problem) {
            return new InvalidRequestException(place(problem).get());
        }
    }

    PorepCheck(PorepStatement statement) {
        phase1 = statement.phase1();
        shape = phase1.proof().shape();
        challenges = IntStream.range(0, shape.partitions())
                .boxed()
                .flatMap(k -> IntStream.range(0, shape.challenges())
                        .mapToObj(i -> new Opened(
                                k,
                                i,
                                phase1.partitions().get(k).get(i),
                                statement.challenges().get(k).get(i))))
                .toList();
    }

    /** Labels come after the paths: once those hold, a wrong label was wrong in the sealed sector already. */
    void run(Workers workers) {
        if (!Nodes.commR(phase1.commC(), phase1.commRLast()).equals(phase1.commR())) {
            throw challenges
                    .getFirst()
                    .invalid(
                            "comm_r is not the hash of comm_c and comm_r_last, the roots of c_x and comm_r_last_proof");
        }
        challenges.forEach(PorepCheck::checkNode);
        checkPaths(workers);
        Parallel.forEach(workers, challenges.size(), i -> {
            checkColumns(challenges.get(i));
            checkLabels(challenges.get(i));
        });
    }

    private static void checkNode(Opened opened) {
        if (opened.given().node() != opened.derived().node()) {
            throw opened.invalid("labeling_proofs are for node %d, but the seed challenges node %d"
                    .formatted(opened.given().node(), opened.derived().node()));
        }
    }

    private void checkPaths(Workers workers) {
        TreeCheck treeD = new TreeCheck(shape.dataTree(), phase1.commD(), "comm_d");
        TreeCheck treeR = new TreeCheck(shape.replicaTree(), phase1.commRLast(), "comm_r_last");
        TreeCheck treeC = new TreeCheck(shape.replicaTree(), phase1.commC(), "comm_c");
        for (Opened opened : challenges) {
            PorepChallenge given = opened.given();
            long node = opened.derived().node();
            treeD.expect(given.data(), node, opened.place("comm_d_proofs"));
            treeR.expect(given.replica(), node, opened.place("comm_r_last_proof"));
            treeC.expect(given.column().path(), node, opened.place("c_x"));
            for (int p = 0; p < PARENTS; p++) {
                treeC.expect(given.parents().get(p).path(), opened.derived().parents()[p], opened.place(parentName(p)));
            }
        }
        treeD.run(workers);
        treeR.run(workers);
        treeC.run(workers);
    }

    private static void checkColumns(Opened opened) {
        checkColumn(opened, opened.given().column(), "c_x");
        for (int p = 0; p < PARENTS; p++) {
            checkColumn(opened, opened.given().parents().get(p), parentName(p));
        }
    }

    private static void checkColumn(Opened opened, Column column, String name) {
        if (!Labels.columnHash(column.labels()).equals(column.path().leaf())) {
            throw opened.invalid(name + " has rows that do not hash to its leaf");
        }
    }

    private void checkLabels(Opened opened) {
        PorepChallenge given = opened.given();
        List<Fr> labels = given.column().labels();
        List<List<Fr>> parents = given.parents().stream().map(Column::labels).toList();
        for (int layer = 1; layer <= shape.layers(); layer++) {
            if (!Labels.label(phase1.replicaId(), layer, given.node(), parents).equals(labels.get(layer - 1))) {
                throw opened.invalid("the label of node %d in layer %d does not follow from its parents"
                        .formatted(given.node(), layer));
            }
        }
        if (!given.data().leaf().add(labels.getLast()).equals(given.replica().leaf())) {
            throw opened.invalid("node %d of the replica is not its data plus its last label".formatted(given.node()));
        }
    }

    private static String parentName(int parent) {
        return parent < DRG_PARENTS ? "drg_parents[" + parent + "]" : "exp_parents[" + (parent - DRG_PARENTS) + "]";
    }
}
