package cuzk4j.filecoin.porep;

import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.merkle.Sha256;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.RegisteredProof;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.math.Fr;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** A registered proof of PoRep. Its family decides the graph and the challenges, and its size the circuit. */
record SealProof(RegisteredProof registered) {
    static final RegisteredProof.Numbers NUMBERS = RegisteredProof.numbers(ProofKind.POREP);

    /** In the order of their numbers. */
    enum Family {
        V1("V1"),
        V1_1("V1_1"),
        SYNTHETIC("V1_1_Feat_SyntheticPoRep"),
        NON_INTERACTIVE("V1_2_Feat_NonInteractivePoRep");

        private final String suffix;

        Family(String suffix) {
            this.suffix = suffix;
        }
    }

    private static final List<Family> FAMILIES = List.of(Family.values());

    /** The proof with this {@link #name()}. */
    static Optional<SealProof> named(String name) {
        return LongStream.rangeClosed(NUMBERS.first(), NUMBERS.last())
                .mapToObj(number -> new SealProof(new RegisteredProof(ProofKind.POREP, number)))
                .filter(proof -> proof.name().equals(name))
                .findAny();
    }

    Family family() {
        return FAMILIES.get(registered.family());
    }

    PorepShape shape() {
        return PorepShape.of(registered.size().logNodes());
    }

    /** The name in the C1 JSON, such as {@code StackedDrg32GiBV1_1}. */
    String name() {
        return "StackedDrg" + registered.size().displayName() + family().suffix;
    }

    /** The key above the partitions in the C1 JSON, which is the V1 name whatever the family. */
    String partitionsKey() {
        return "StackedDrg" + registered.size().displayName() + Family.V1.suffix;
    }

    byte[] porepId() {
        return Nodes.littleEndian(32).putLong(registered.number()).array();
    }

    Fr replicaId(long miner, long sector, byte[] ticket, Fr commD) {
        byte[] bigEndianSector = ByteBuffer.allocate(Long.BYTES).putLong(sector).array();
        return Sha256.toField(proverId(miner), bigEndianSector, ticket, commD.toBytes(), porepId());
    }

    /** The miner's number as LEB128, filled with zeros. */
    private static byte[] proverId(long miner) {
        byte[] id = new byte[32];
        int next = 0;
        for (long rest = miner; rest != 0; rest >>>= 7) {
            id[next++] = (byte) (rest >>> 7 == 0 ? rest : rest | 0x80);
        }
        return id;
    }
}
