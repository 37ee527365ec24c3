package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.KindPolicy;
import cuzk4j.filecoin.model.ProofRequest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a request is meant to prove. Its retry has the same target, though its bytes differ once a sector has been
 * repaired or left out. The id cannot tell: Curio gives all partitions of a deadline the same one, and the index 0.
 *
 * @param scope the miner and, for a PoSt, the randomness; the content's digest if the request does not name those
 */
public record Target(String scope, Set<Long> sectors) {
    /** That of a request that was not received whole. */
    static final Target UNKNOWN = new Target("", Set.of());

    private static final int RANDOMNESS_BYTES = 32;
    private static final int MOST_SECTORS = 2349;

    public static Target of(ProofRequest request, String digest) {
        if (!KindPolicy.of(request.kind()).deadline()) {
            return new Target(
                    request.minerId() == 0 ? digest : Long.toString(request.minerId()), Set.of(request.sectorNumber()));
        }
        // A sector's vanilla proof begins with its number.
        Set<Long> sectors = request.vanillaProofs().stream()
                .limit(MOST_SECTORS)
                .filter(proof -> proof.remaining() >= Long.BYTES)
                .map(proof -> proof.duplicate().order(ByteOrder.LITTLE_ENDIAN).getLong())
                .collect(Collectors.toUnmodifiableSet());
        ByteBuffer randomness = request.randomness();
        if (sectors.isEmpty() || randomness.remaining() != RANDOMNESS_BYTES) {
            return new Target(digest, Set.of(0L));
        }
        byte[] bytes = new byte[RANDOMNESS_BYTES];
        randomness.duplicate().get(bytes);
        return new Target(request.minerId() + " " + HexFormat.of().formatHex(bytes), sectors);
    }

    /** For two requests of one kind. A deadline's partitions have no sector in common. */
    boolean overlaps(Target other) {
        return scope.equals(other.scope) && !Collections.disjoint(sectors, other.sectors);
    }
}
