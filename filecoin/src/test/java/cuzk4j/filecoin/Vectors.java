package cuzk4j.filecoin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/** What Filecoin's library wrote to {@code conformance/vectors}. Names are relative to that directory. */
public final class Vectors {
    private Vectors() {}

    /** The JSON values of a file, one after another. */
    public static List<JsonNode> lines(String name) {
        Path file = Path.of(System.getProperty("cuzk4j.root"), "conformance", "vectors", name);
        try (MappingIterator<JsonNode> values =
                new ObjectMapper().readerFor(JsonNode.class).readValues(file.toFile())) {
            return values.readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ProofRequest request(String name) {
        JsonNode json = lines(name).getFirst();
        return new ProofRequest(
                kind(json.path("proofKind").asText()),
                json.path("registeredProof").asLong(),
                json.path("sectorSize").asLong(),
                json.path("sectorNumber").asLong(),
                json.path("minerId").asLong(),
                bytes(json.path("vanillaProof")),
                json.path("vanillaProofs").valueStream().map(Vectors::bytes).toList(),
                bytes(json.path("randomness")),
                json.path("partitionIndex").asInt(),
                bytes(json.path("commROld")),
                bytes(json.path("commRNew")),
                bytes(json.path("commDNew")));
    }

    private static ProofKind kind(String name) {
        return switch (name) {
            case "POREP_SEAL_COMMIT" -> ProofKind.POREP;
            case "SNAP_DEALS_UPDATE" -> ProofKind.SNAP;
            case "WINDOW_POST_PARTITION" -> ProofKind.WINDOW_POST;
            case "WINNING_POST" -> ProofKind.WINNING_POST;
            default -> throw new IllegalArgumentException("unknown kind " + name);
        };
    }

    private static ByteBuffer bytes(JsonNode base64) {
        return ByteBuffer.wrap(Base64.getDecoder().decode(base64.asText()));
    }
}
