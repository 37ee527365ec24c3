package cuzk4j.filecoin.porep;

import static java.util.Objects.requireNonNull;

import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.merkle.SampleTree;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.vanilla.Column;
import cuzk4j.filecoin.vanilla.PorepChallenge;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Gatherers;

/**
 * A sample of a sealed sector. Interactive challenges depend on comm_d but not on comm_r. So tree D is whole, and trees
 * C and R are built afterwards around the nodes that will be opened.
 */
final class PorepSample {
    private static final int COLUMNS_PER_ITEM = 64;

    private final PorepShape shape;
    private final SplittableRandom random;
    private final Workers workers;

    /** The challenged nodes' parents. */
    private final SortedMap<Long, long[]> parents = new TreeMap<>();

    /** The labels of the challenged nodes and of their parents. */
    private final SortedMap<Long, List<Fr>> columns = new TreeMap<>();

    private PorepSample(PorepShape shape, long seed, Workers workers) {
        this.shape = shape;
        this.random = new SplittableRandom(seed);
        this.workers = workers;
    }

    static Phase1 seal(SealProof proof, SampleOptions options, Workers workers) {
        if (proof.family() == SealProof.Family.SYNTHETIC || proof.family() == SealProof.Family.NON_INTERACTIVE) {
            throw new IllegalArgumentException("there are no samples of " + proof.name()
                    + ", because its challenges depend on comm_r: use a registered proof from 0 to 9");
        }
        return new PorepSample(proof.shape(), options.seed(), workers).seal(proof, options);
    }

    private Phase1 seal(SealProof proof, SampleOptions options) {
        byte[] ticket = Nodes.random(random).toBytes();
        byte[] seed = Nodes.random(random).toBytes();
        List<Fr> data = SampleTree.dataRuns(shape.dataTree(), options.filled(), random);
        SampleTree treeD = SampleTree.whole(shape.dataTree(), data, workers);
        Fr replicaId = proof.replicaId(options.miner(), options.sector(), ticket, treeD.root());
        long[] nodes = PorepChallenges.interactive(shape, replicaId, seed);

        drawColumns(new StackedGraph(proof), nodes);
        label(replicaId);
        SampleTree treeC = columnTree();
        SampleTree treeR = replicaTree(treeD);

        List<List<PorepChallenge>> partitions =
                Parallel.map(workers, nodes.length, 1, i -> open(nodes[i], treeD, treeC, treeR)).stream()
                        .gather(Gatherers.windowFixed(shape.challenges()))
                        .toList();
        Fr commR = Nodes.commR(treeC.root(), treeR.root());
        return new Phase1(proof, commR, treeD.root(), replicaId, seed, ticket, partitions);
    }

    private void drawColumns(StackedGraph graph, long[] nodes) {
        for (long node : nodes) {
            columns.computeIfAbsent(node, _ -> randomColumn());
            for (long parent : parents.computeIfAbsent(node, graph::parents)) {
                columns.computeIfAbsent(parent, _ -> randomColumn());
            }
        }
    }

    private List<Fr> randomColumn() {
        List<Fr> labels = new ArrayList<>();
        for (int layer = 0; layer < shape.layers(); layer++) {
            labels.add(Nodes.random(random));
        }
        return labels;
    }

    /** In the order of sealing, since one challenged node can be another's parent. */
    private void label(Fr replicaId) {
        for (int layer = 1; layer <= shape.layers(); layer++) {
            for (Map.Entry<Long, long[]> node : parents.entrySet()) {
                List<List<Fr>> parentColumns =
                        Arrays.stream(node.getValue()).mapToObj(this::column).toList();
                column(node.getKey()).set(layer - 1, Labels.label(replicaId, layer, node.getKey(), parentColumns));
            }
        }
    }

    private SampleTree columnTree() {
        List<Long> nodes = List.copyOf(columns.keySet());
        List<Fr> hashes =
                Parallel.map(workers, nodes.size(), COLUMNS_PER_ITEM, i -> Labels.columnHash(column(nodes.get(i))));
        Map<Long, Fr> leaves = new HashMap<>();
        for (int i = 0; i < nodes.size(); i++) {
            leaves.put(nodes.get(i), hashes.get(i));
        }
        return SampleTree.sparse(shape.replicaTree(), leaves, random.nextLong(), workers);
    }

    private SampleTree replicaTree(SampleTree treeD) {
        Map<Long, Fr> leaves = new HashMap<>();
        for (long node : parents.keySet()) {
            leaves.put(node, treeD.node(0, node).add(column(node).getLast()));
        }
        return SampleTree.sparse(shape.replicaTree(), leaves, random.nextLong(), workers);
    }

    private PorepChallenge open(long node, SampleTree treeD, SampleTree treeC, SampleTree treeR) {
        List<Column> opened = Arrays.stream(requireNonNull(parents.get(node)))
                .mapToObj(parent -> new Column(column(parent), treeC.open(parent)))
                .toList();
        return new PorepChallenge(
                node, treeD.open(node), treeR.open(node), new Column(column(node), treeC.open(node)), opened);
    }

    private List<Fr> column(long node) {
        return requireNonNull(columns.get(node));
    }
}
