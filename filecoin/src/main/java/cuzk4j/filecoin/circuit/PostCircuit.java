package cuzk4j.filecoin.circuit;

import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.PostPartition;
import cuzk4j.filecoin.vanilla.PostSector;
import cuzk4j.filecoin.vanilla.PostShape;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import cuzk4j.r1cs.synthesis.ConstraintSystem;
import cuzk4j.r1cs.synthesis.FastFiller;
import cuzk4j.r1cs.synthesis.Numbers;
import cuzk4j.r1cs.synthesis.PlainFiller;
import cuzk4j.r1cs.synthesis.Recorder;
import cuzk4j.r1cs.synthesis.Wire;
import java.util.List;
import java.util.function.Supplier;

/** WindowPoSt and WinningPoSt: each sector's challenged leaves are in the tree R that its comm_r commits to. */
public final class PostCircuit {
    private PostCircuit() {}

    public static Circuit compile(PostShape shape) {
        int inputs = 1 + shape.sectors() * (1 + shape.challenges());
        return Recorder.compile(inputs, cs -> synthesize(cs, shape, shape.sectors(), Recorder.noValues()));
    }

    /**
     * Overwrites a witness of the partition's circuit, one sector to a work item. Padding sectors are copied.
     *
     * @return whether every path led to its sector's comm_r_last, and that with comm_c to its comm_r
     */
    public static boolean fill(PostPartition partition, Witness witness, Workers workers) {
        return FastFiller.fill(witness, workers, cs -> synthesize(cs, partition));
    }

    /** The same values as {@link #fill}, gadget by gadget. */
    public static void fillPlainly(PostPartition partition, Witness witness) {
        PlainFiller.fill(witness, cs -> synthesize(cs, partition));
    }

    private static void synthesize(ConstraintSystem cs, PostPartition partition) {
        synthesize(cs, partition.shape(), partition.sectors().size(), () -> partition);
    }

    private static void synthesize(
            ConstraintSystem cs, PostShape shape, int givenSectors, Supplier<PostPartition> partition) {
        cs.finishWith(
                shape.sectors(),
                givenSectors,
                (part, i) -> sector(part, shape, () -> partition.get().sector(i)));
    }

    private static void sector(ConstraintSystem cs, PostShape shape, Supplier<PostSector> sector) {
        Wire commRLast = cs.allocate(() -> sector.get().commRLast());
        Wire commC = cs.allocate(() -> sector.get().commC());
        Wire commR = Numbers.expose(cs, () -> sector.get().commR());
        cs.equate(commR, Hashes.poseidon(cs, List.of(commC, commRLast)));
        for (int i = 0; i < shape.challenges(); i++) {
            int challenge = i;
            Supplier<MerklePath> path = () -> sector.get().paths().get(challenge);
            Wire leaf = cs.allocate(() -> path.get().leaf());
            MerkleGadgets.includeAtPublicIndex(cs, shape.replicaTree(), path, leaf, commRLast);
        }
    }
}
