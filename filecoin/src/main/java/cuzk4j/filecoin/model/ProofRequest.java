package cuzk4j.filecoin.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import cuzk4j.filecoin.merkle.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;
import java.util.stream.Stream;

/**
 * The content of a {@code SubmitProofRequest}: all but its id and priority. Numbers are unsigned, an absent field is
 * zero or empty, and nothing here or in the decoders moves a buffer's position.
 */
public record ProofRequest(
        ProofKind kind,
        long registeredProof,
        long sectorSize,
        long sectorNumber,
        long minerId,
        ByteBuffer vanillaProof,
        List<ByteBuffer> vanillaProofs,
        ByteBuffer randomness,
        int partitionIndex,
        ByteBuffer commROld,
        ByteBuffer commRNew,
        ByteBuffer commDNew) {

    /** An absent field. */
    public static final ByteBuffer EMPTY = ByteBuffer.allocate(0).asReadOnlyBuffer();

    /** SHA-256 over every field, so that equal digests mean the same work. */
    public byte[] contentDigest() {
        MessageDigest digest = Sha256.create();
        digest.update(ByteBuffer.allocate(4 * Long.BYTES + Integer.BYTES)
                .putLong(registeredProof)
                .putLong(sectorSize)
                .putLong(sectorNumber)
                .putLong(minerId)
                .putInt(partitionIndex)
                .flip());
        ByteBuffer kindName = UTF_8.encode(kind.id());
        Stream.concat(Stream.of(kindName), buffers()).forEachOrdered(buffer -> {
            digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, buffer.remaining()));
            digest.update(buffer.duplicate());
        });
        return digest.digest();
    }

    /** The length of all buffers together. */
    public long bytes() {
        return buffers().mapToLong(ByteBuffer::remaining).sum();
    }

    private Stream<ByteBuffer> buffers() {
        return Stream.concat(Stream.of(vanillaProof, randomness, commROld, commRNew, commDNew), vanillaProofs.stream());
    }
}
