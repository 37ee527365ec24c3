package cuzk4j.filecoin.post;

import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.TreeCheck;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.PostSector;
import cuzk4j.math.Workers;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A PoSt sector, and the leaves that the randomness asks its paths to open. */
record ChallengedSector(PostSector sector, long[] leaves) implements PostEntry {
    /** A WindowPoSt sector stays in one piece, and WinningPoSt's spreads over seven threads. */
    private static final int PATHS_PER_ITEM = 10;

    @Override
    public long number() {
        return sector.number();
    }

    @Override
    public Optional<String> fault(Workers workers) {
        if (!opensCommR()) {
            return Optional.of("comm_r is not the hash of comm_c and comm_r_last");
        }
        List<MerklePath> paths = sector.paths();
        TreeCheck tree = new TreeCheck(paths.getFirst().shape(), sector.commRLast(), "comm_r_last");
        IntStream.range(0, leaves.length)
                .forEach(n -> tree.expect(paths.get(n), leaves[n], () -> "inclusion_proofs[" + n + "]"));
        return tree.fault(workers, PATHS_PER_ITEM);
    }

    boolean opensCommR() {
        return Nodes.commR(sector.commC(), sector.commRLast()).equals(sector.commR());
    }

    /** The part of {@link #fault} that takes no hashing. */
    boolean claimsTheRightLeaves() {
        return pathsElsewhere() == 0
                && sector.paths().stream().allMatch(path -> path.root().equals(sector.commRLast()));
    }

    /** Whether most paths open other leaves. Damage to a sector does not look like that. */
    boolean answersOtherChallenges() {
        return pathsElsewhere() > leaves.length / 2;
    }

    /** This sector with only its n-th challenge. */
    ChallengedSector only(int n) {
        List<MerklePath> path = List.of(sector.paths().get(n));
        return new ChallengedSector(
                new PostSector(sector.number(), sector.commR(), sector.commC(), sector.commRLast(), path),
                new long[] {leaves[n]});
    }

    private long pathsElsewhere() {
        return IntStream.range(0, leaves.length)
                .filter(n -> sector.paths().get(n).index() != leaves[n])
                .count();
    }
}
