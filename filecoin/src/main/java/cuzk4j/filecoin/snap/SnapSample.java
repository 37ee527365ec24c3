package cuzk4j.filecoin.snap;

import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.merkle.SampleTree;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.vanilla.SnapChallenge;
import cuzk4j.filecoin.vanilla.SnapPartition;
import cuzk4j.filecoin.vanilla.SnapShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** A sample of an updated sector. Its challenges depend on the new comm_r, so all three trees are whole. */
final class SnapSample {
    private static final int LEAVES_PER_ITEM = 128;

    private final SnapShape shape;
    private final Fr commC;
    private final SampleTree oldReplica;
    private final SampleTree data;
    private final SampleTree newReplica;

    SnapSample(SnapShape shape, SampleOptions options, Workers workers) {
        SplittableRandom random = new SplittableRandom(options.seed());
        List<Fr> oldRuns = SampleTree.randomRuns(shape.replicaTree(), random);
        List<Fr> dataRuns = SampleTree.dataRuns(shape.dataTree(), options.filled(), random);
        this.shape = shape;
        commC = Nodes.random(random);
        oldReplica = SampleTree.whole(shape.replicaTree(), oldRuns, workers);
        data = SampleTree.whole(shape.dataTree(), dataRuns, workers);

        Fr phi = SnapRandomness.phi(data.root(), Nodes.commR(commC, oldReplica.root()));
        long runLength = (1L << shape.logNodes()) / oldRuns.size();
        List<Fr> newRuns = Parallel.map(
                workers,
                oldRuns.size(),
                LEAVES_PER_ITEM,
                run -> SnapRandomness.encode(shape, phi, run * runLength, oldRuns.get(run), dataRuns.get(run)));
        newReplica = SampleTree.whole(shape.replicaTree(), newRuns, workers);
    }

    SnapPartition partition(int k) {
        Fr commROld = Nodes.commR(commC, oldReplica.root());
        Fr commRNew = Nodes.commR(commC, newReplica.root());
        List<Fr> apex = LongStream.range(0, shape.apexLeaves())
                .mapToObj(i -> data.node(shape.apexLevel(), (long) k * shape.apexLeaves() + i))
                .toList();
        List<SnapChallenge> challenges = Arrays.stream(SnapRandomness.challenges(shape, commRNew, k))
                .mapToObj(node -> new SnapChallenge(oldReplica.open(node), data.open(node), newReplica.open(node)))
                .toList();
        return new SnapPartition(shape, k, commROld, data.root(), commRNew, commC, apex, challenges);
    }
}
