package cuzk4j.filecoin.post;

import static cuzk4j.filecoin.model.ProofRequest.EMPTY;

import cuzk4j.filecoin.codec.BincodeReader;
import cuzk4j.filecoin.codec.BincodeReader.OutsideFieldException;
import cuzk4j.filecoin.codec.BincodeWriter;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.merkle.SampleTree;
import cuzk4j.filecoin.merkle.Sha256;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.ProofScheme;
import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.filecoin.vanilla.MerklePath;
import cuzk4j.filecoin.vanilla.PostSector;
import cuzk4j.filecoin.vanilla.PostShape;
import cuzk4j.filecoin.vanilla.TreeShape;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What the two proofs of spacetime share: each entry of the request opens leaves of one sector's tree R. */
abstract class PostScheme implements ProofScheme {
    private static final int ENTRIES_PER_ITEM = 32;

    abstract PostShape shape(SectorSize size);

    /** How many leaves each sector of a request opens. */
    abstract int challengesPerSector(SectorSize size);

    /** The counter that is hashed into the first challenge of the request's i-th sector. */
    abstract long firstCounter(RegisteredProof proof, int partitionIndex, int i);

    /** The registered proof of the same size whose challenges are counted differently, if there is one. */
    abstract Optional<RegisteredProof> otherVersion(RegisteredProof proof);

    /** A request's sector as the circuit sees it. */
    abstract List<ChallengedSector> inCircuit(ChallengedSector sector);

    @Override
    public Statement decode(ProofRequest request, Workers workers) {
        RegisteredProof proof = RegisteredProof.of(request);
        Fr randomness = Nodes.field("randomness", request.randomness());
        long[] numbers = sectorNumbers(request, proof.circuitId());
        List<PostEntry> entries = Parallel.map(workers, numbers.length, ENTRIES_PER_ITEM, i -> {
            try {
                PostSector sector = read(new BincodeReader(request, i), proof.size());
                long[] leaves =
                        challenges(proof, randomness, numbers[i], firstCounter(proof, request.partitionIndex(), i));
                return new ChallengedSector(sector, leaves);
            } catch (OutsideFieldException e) {
                return new PostEntry.Unreadable(numbers[i], String.valueOf(e.getMessage()));
            }
        });
        Optional<String> mismatch = mismatch(proof, randomness, request.partitionIndex(), entries);
        if (entries.stream().anyMatch(PostEntry.Unreadable.class::isInstance)) {
            // This fails, and names the sectors that are damaged in other ways too.
            PostEntry.checkAll(entries, mismatch, workers);
        }
        List<ChallengedSector> sectors =
                entries.stream().map(ChallengedSector.class::cast).toList();
        List<ChallengedSector> inCircuit =
                sectors.stream().flatMap(sector -> inCircuit(sector).stream()).toList();
        return new PostStatement(proof.circuitId(), shape(proof.size()), sectors, inCircuit, mismatch);
    }

    @Override
    public ProofRequest sample(RegisteredProof proof, SampleOptions options, Workers workers) {
        SplittableRandom random = new SplittableRandom(options.seed());
        Fr randomness = Nodes.random(random);
        long[] seeds = random.longs(options.sectors()).toArray();
        List<ByteBuffer> entries = Parallel.map(workers, options.sectors(), 1, i -> {
            long number = options.sector() + i;
            long[] leaves = challenges(proof, randomness, number, firstCounter(proof, 0, i));
            return write(sampleSector(shape(proof.size()).replicaTree(), number, leaves, seeds[i]));
        });
        return new ProofRequest(
                proof.kind(),
                proof.number(),
                proof.size().bytes(),
                options.sector(),
                options.miner(),
                EMPTY,
                entries,
                Nodes.toBuffer(randomness),
                0,
                EMPTY,
                EMPTY,
                EMPTY);
    }

    /** Why some sectors answer other challenges than the request's. That is a fault of the request, and never damage. */
    private Optional<String> mismatch(
            RegisteredProof proof, Fr randomness, int partitionIndex, List<PostEntry> entries) {
        List<ChallengedSector> astray = entries.stream()
                .flatMap(PostEntry::readable)
                .filter(ChallengedSector::answersOtherChallenges)
                .toList();
        if (astray.isEmpty()) {
            return Optional.empty();
        }
        Optional<RegisteredProof> fitting = otherVersion(proof)
                .filter(other -> IntStream.range(0, entries.size())
                        .noneMatch(i -> entries.get(i) instanceof ChallengedSector(PostSector sector, long[] _)
                                && new ChallengedSector(
                                                sector,
                                                challenges(
                                                        other,
                                                        randomness,
                                                        sector.number(),
                                                        firstCounter(other, partitionIndex, i)))
                                        .answersOtherChallenges()));
        if (fitting.isPresent()) {
            return Optional.of(
                    "registered_proof is %d, but vanilla_proofs fit the other version of %s, registered_proof %d. This does not mean that a sector is damaged"
                            .formatted(
                                    proof.number(),
                                    proof.kind().displayName(),
                                    fitting.get().number()));
        }
        String which = astray.size() == entries.size()
                ? "vanilla_proofs"
                : "the vanilla_proofs of %d of %d sectors, from sector %s on,"
                        .formatted(
                                astray.size(),
                                entries.size(),
                                Long.toUnsignedString(astray.getFirst().number()));
        return Optional.of(which
                + " open other leaves than this request challenges: they were made for another randomness, registered_proof,"
                + " partition_index or sector number"
                + (astray.size() == entries.size()
                        ? ""
                        : ", or for another list of sectors. This does not mean that a sector is damaged"));
    }

    /** The prover keeps the order that it is given and the chain's verifier sorts, so the numbers have to ascend. */
    private static long[] sectorNumbers(ProofRequest request, CircuitId id) {
        int count = request.vanillaProofs().size();
        if (count == 0) {
            throw new InvalidRequestException("vanilla_proofs is empty: there are no sectors to prove");
        }
        if (count > id.sectors()) {
            throw new InvalidRequestException("vanilla_proofs has too many sectors: %d, where %s takes at most %d"
                    .formatted(count, id, id.sectors()));
        }
        long[] numbers = new long[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = new BincodeReader(request, i).u64("the sector number");
            if (i > 0 && Long.compareUnsigned(numbers[i], numbers[i - 1]) <= 0) {
                throw misplaced(numbers, i);
            }
        }
        return numbers;
    }

    private static InvalidRequestException misplaced(long[] numbers, int i) {
        String problem = Arrays.stream(numbers, 0, i).anyMatch(earlier -> earlier == numbers[i])
                ? "is repeated"
                : "is out of order: it follows sector " + Long.toUnsignedString(numbers[i - 1])
                        + ", but the numbers must ascend";
        return new InvalidRequestException(
                "vanilla_proofs[%d]: sector %s %s".formatted(i, Long.toUnsignedString(numbers[i]), problem));
    }

    private long[] challenges(RegisteredProof proof, Fr randomness, long sector, long firstCounter) {
        byte[] seed = randomness.toBytes();
        byte[] sectorAndCounter = new byte[2 * Long.BYTES];
        long[] leaves = new long[challengesPerSector(proof.size())];
        for (int n = 0; n < leaves.length; n++) {
            Nodes.words(sectorAndCounter).put(sector).put(firstCounter + n);
            byte[] digest = Sha256.hash(seed, sectorAndCounter);
            leaves[n] = Nodes.words(digest).get(0) & ((1L << proof.size().logNodes()) - 1);
        }
        return leaves;
    }

    private PostSector read(BincodeReader in, SectorSize size) {
        TreeShape tree = shape(size).replicaTree();
        long number = in.u64("the sector number");
        Fr commR = in.node("comm_r");
        in.length(1, "sector in the entry");
        List<MerklePath> paths = in.list(challengesPerSector(size), "Merkle proofs", () -> in.path(tree));
        PostSector sector = new PostSector(number, commR, in.node("comm_c"), in.node("comm_r_last"), paths);
        in.end();
        return sector;
    }

    private static ByteBuffer write(PostSector sector) {
        BincodeWriter out = new BincodeWriter();
        out.u64(sector.number());
        out.node(sector.commR());
        out.u64(1);
        out.list(sector.paths(), out::path);
        out.node(sector.commC());
        out.node(sector.commRLast());
        return out.toBuffer();
    }

    private static PostSector sampleSector(TreeShape shape, long number, long[] challenges, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Map<Long, Fr> leaves = new HashMap<>();
        for (long leaf : challenges) {
            leaves.put(leaf, Nodes.random(random));
        }
        SampleTree tree = SampleTree.sparse(shape, leaves, random.nextLong(), Workers.SERIAL);
        Fr commC = Nodes.random(random);
        List<MerklePath> paths = Arrays.stream(challenges).mapToObj(tree::open).toList();
        return new PostSector(number, Nodes.commR(commC, tree.root()), commC, tree.root(), paths);
    }
}
