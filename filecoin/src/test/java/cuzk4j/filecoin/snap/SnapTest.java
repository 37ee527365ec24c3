package cuzk4j.filecoin.snap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.filecoin.Requests;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.SampleTree;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.SnapChallenge;
import cuzk4j.filecoin.vanilla.SnapPartition;
import cuzk4j.filecoin.vanilla.SnapShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapTest {
    // Offsets in an entry at 2 KiB.
    private static final int APEX = 40;
    private static final int TREE_R_PATH = 556;
    private static final int OLD_PATH = APEX + 8 * 32 + 8;
    private static final int DATA_PATH = OLD_PATH + TREE_R_PATH;
    private static final int NEW_PATH = DATA_PATH + 364;
    private static final int SIBLING = 84;

    @Test
    void fullSizeChallengesAreTheLibrarys() {
        Fr commRNew = Fr.fromBytes(
                HexFormat.of().parseHex("93431d78bcabd5d443fa7ee162e4c1beec8b5382ad7e2f38c878e67a28899a31"), 0);

        long[] nodes = SnapRandomness.challenges(SnapShape.of(30), commRNew, 15);

        assertThat(nodes).hasSize(86).startsWith(1_054_841_409).endsWith(1_030_467_700);
        assertThat(nodes[9]).isEqualTo(1_009_636_831);
    }

    @Test
    void theSectorSizeMayBeAbsentButNotWrong() {
        assertThat(sealed().with(r -> r.sectorSize = 0).checked().circuitId()).hasToString("snap-2k");
        sealed().with(r -> r.sectorSize = 4096).assertRefused().hasMessageStartingWith("sector_size is 4096");
        sealed().with(r -> r.registeredProof = 5).assertRefused().hasMessageStartingWith("registered_proof 5 is not");
    }

    @Test
    void refusesBadCommitments() {
        sealed().with(r -> r.commROld = new byte[0])
                .assertRefused()
                .hasMessage("comm_r_old must be 32 bytes, but is 0");
        sealed().with(r -> r.commRNew = new byte[33]).assertRefused().hasMessageStartingWith("comm_r_new must be 32");
        sealed().with(r -> r.commDNew[31] = -1).assertRefused().hasMessage("comm_d_new is outside the field");
        sealed().with(r -> r.commROld[0] ^= 1).assertRefused().hasMessageContaining("comm_r_old is not the hash");
        sealed().with(r -> r.commRNew[0] ^= 1).assertRefused().hasMessageContaining("comm_r_new is not the hash");
        sealed().with(r -> r.commDNew[0] ^= 1).assertRefused().hasMessageContaining("a root that is not comm_d_new");
    }

    @Test
    void refusesMissingOrMisplacedPartitions() {
        Requests request = Requests.sample(ProofKind.SNAP, 1, 1);

        request.with(r -> Collections.swap(r.entries, 1, 2))
                .assertRefused()
                .hasMessageContainingAll("vanilla_proofs[1]", "but must open node");
        request.with(r -> r.entries.removeLast())
                .assertRefused()
                .hasMessage("vanilla_proofs has 3 partitions, but snap-8m takes 4");
    }

    @Test
    void refusesAnEntryOfAnotherShape() {
        int length = sealed().entries.getFirst().length;

        sealed().with(r -> r.entries.set(0, Arrays.copyOf(r.entries.getFirst(), length - 1)))
                .assertRefused()
                .hasMessageContainingAll("vanilla_proofs[0]", "cut short");
        sealed().with(r -> r.entries.set(0, Arrays.copyOf(r.entries.getFirst(), length + 1)))
                .assertRefused()
                .hasMessageContaining("1 trailing bytes");
        sealed().with(r -> r.entries.getFirst()[APEX - 5] = 0x7f)
                .assertRefused()
                .hasMessageContaining("expected 8 apex leaves, but found 2130706440");
        sealed().with(r -> r.entries.getFirst()[APEX + 31] = -1)
                .assertRefused()
                .hasMessage("vanilla_proofs[0], byte 40: an apex leaf is outside the field");
    }

    @ParameterizedTest
    @CsvSource({
        "0, comm_r_old is not the hash of comm_c",
        APEX + ", apex_leafs do not lead to comm_d_new",
        (OLD_PATH + SIBLING) + ", challenge 0: proof_r_old is a broken Merkle path",
        (DATA_PATH + SIBLING) + ", challenge 0: proof_d_new is a broken Merkle path",
        (NEW_PATH + SIBLING) + ", challenge 0: proof_r_new is a broken Merkle path"
    })
    void findsOneWrongBit(int offset, String message) {
        sealed().with(r -> r.entries.getFirst()[offset] ^= 1).assertRefused().hasMessageContaining(message);
    }

    @Test
    void findsAReplicaThatWasNotUpdatedUnderSoundPaths() {
        SnapShape shape = SnapShape.of(6);
        SplittableRandom random = new SplittableRandom(1);
        SampleTree replica = SampleTree.whole(
                shape.replicaTree(), SampleTree.randomRuns(shape.replicaTree(), random), Workers.SERIAL);
        SampleTree data = SampleTree.whole(shape.dataTree(), List.of(Fr.ONE), Workers.SERIAL);
        Fr commR = Nodes.commR(Fr.ONE, replica.root());
        List<Fr> apex = Collections.nCopies(shape.apexLeaves(), data.node(shape.apexLevel(), 0));
        List<SnapChallenge> challenges = Arrays.stream(SnapRandomness.challenges(shape, commR, 0))
                .mapToObj(node -> new SnapChallenge(replica.open(node), data.open(node), replica.open(node)))
                .toList();
        Statement statement = new SnapStatement(
                CircuitId.parse("snap-2k"),
                List.of(new SnapPartition(shape, 0, commR, data.root(), commR, Fr.ONE, apex, challenges)));

        assertThatThrownBy(() -> statement.check(Workers.SERIAL))
                .hasMessageContaining("challenge 0: proof_r_new has a leaf that is not the old replica's with the new");
    }

    private static Requests sealed() {
        return Requests.sealed("snap-2k");
    }
}
