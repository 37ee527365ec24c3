package cuzk4j.cli.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.server.wire.RequestFiles;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The three forms of a request on disk: our own, Lotus's {@code c1.json}, and cuzk-bench's vanilla file. */
public final class OperatorFiles {
    private static final long DEFAULT_MINER = 1000;
    private static final int RANDOMNESS_BYTES = 32;
    private static final String C1_KEY = "Phase1Out";

    /** The daemon's largest message, in base64. */
    private static final int MOST_BYTES = 384 << 20;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(MOST_BYTES)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private OperatorFiles() {}

    /** A vanilla file does not say what it proves, so it is read only when the user has named its {@code kind}. */
    public static SubmitProofRequest read(Path file, @Nullable ProofKind kind) throws IOException {
        byte[] content = contentOf(file);
        if (content.length == 0) {
            throw new IOException(file + " is empty");
        }
        if (kind != null && kind != ProofKind.POREP) {
            return vanilla(kind, vanillaProofs(file, content));
        }
        if (isC1(file, content)) {
            return c1(file, content);
        }
        SubmitProofRequest request = RequestFiles.parse(file, content);
        if (request.getProofKindValue() == 0 || request.getProofKind() == cuzk.v1.ProofKind.UNRECOGNIZED) {
            throw new IOException(file + " is not a request: proofKind is missing or unknown");
        }
        return request;
    }

    private static byte[] contentOf(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a directory, not a request");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = Files.size(file) > MOST_BYTES ? null : in.readNBytes(MOST_BYTES + 1);
            if (content == null || content.length > MOST_BYTES) {
                throw new IOException("%s is not a request: it has more than %d MiB".formatted(file, MOST_BYTES >> 20));
            }
            return content;
        }
    }

    private static boolean isC1(Path file, byte[] content) throws IOException {
        try (JsonParser parser = JSON.createParser(content)) {
            if (parser.nextToken() == JsonToken.START_ARRAY) {
                throw new IOException(file + " holds a list. If it is a vanilla file, name its kind with --type.");
            }
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                if (parser.currentName().equals(C1_KEY)) {
                    return true;
                }
                parser.nextToken();
                parser.skipChildren();
            }
            return false;
        } catch (JsonProcessingException e) {
            throw malformed(file, "a request", e);
        }
    }

    private static SubmitProofRequest c1(Path file, byte[] content) throws IOException {
        ObjectNode wrapper;
        try {
            wrapper = JSON.readValue(content, ObjectNode.class).retain("SectorNum", C1_KEY, "SectorSize");
        } catch (JsonProcessingException e) {
            throw malformed(file, "a c1.json", e);
        }
        long bytes = wholeNumber(file, wrapper, "SectorSize");
        for (SectorSize size : SectorSize.values()) {
            if (size.bytes() == bytes) {
                return blank(new CircuitId(ProofKind.POREP, size))
                        .setSectorSize(bytes)
                        .setSectorNumber(wholeNumber(file, wrapper, "SectorNum"))
                        .setVanillaProof(ByteString.copyFrom(JSON.writeValueAsBytes(wrapper)))
                        .build();
            }
        }
        throw new IOException("%s: SectorSize is %d, which is not one of Filecoin's".formatted(file, bytes));
    }

    private static long wholeNumber(Path file, ObjectNode wrapper, String key) throws IOException {
        JsonNode value = wrapper.path(key);
        if (!value.isIntegralNumber() || !value.canConvertToLong() || value.longValue() < 0) {
            throw new IOException("%s: %s must be a whole number, without quotes".formatted(file, key));
        }
        return value.longValue();
    }

    private static SubmitProofRequest vanilla(ProofKind kind, List<ByteString> proofs) {
        return blank(new CircuitId(kind, SectorSize.GIB_32))
                .setSectorNumber(1)
                .setRandomness(ByteString.copyFrom(new byte[kind == ProofKind.SNAP ? 0 : RANDOMNESS_BYTES]))
                .addAllVanillaProofs(proofs)
                .build();
    }

    /** A JSON list of base64 strings, or one proof in bincode, whose lengths always hold zero bytes. */
    private static List<ByteString> vanillaProofs(Path file, byte[] content) throws IOException {
        try {
            JsonNode list = JSON.readTree(content);
            if (!list.isArray()) {
                throw new IOException(
                        file + " is not a vanilla file, which is a JSON list. A request needs no --type.");
            }
            List<ByteString> proofs = new ArrayList<>();
            for (JsonNode entry : list) {
                if (!entry.isTextual()) {
                    throw new IOException("%s: entry %d is not a base64 string".formatted(file, proofs.size()));
                }
                proofs.add(ByteString.copyFrom(entry.binaryValue()));
            }
            return proofs;
        } catch (JsonProcessingException | CharConversionException e) {
            if (e instanceof JsonProcessingException syntax && !Bytes.contains(content, (byte) 0)) {
                throw malformed(file, "a vanilla file", syntax);
            }
            return List.of(ByteString.copyFrom(content));
        }
    }

    private static SubmitProofRequest.Builder blank(CircuitId id) {
        ByteBuffer none = ProofRequest.EMPTY;
        return RequestFiles.toMessage(new ProofRequest(
                        id.kind(),
                        id.defaultRegisteredProof(),
                        0,
                        0,
                        DEFAULT_MINER,
                        none,
                        List.of(),
                        none,
                        0,
                        none,
                        none,
                        none))
                .toBuilder();
    }

    private static IOException malformed(Path file, String form, JsonProcessingException e) {
        String place = e.getLocation() == null ? "" : " (" + e.getLocation().offsetDescription() + ")";
        return new IOException("%s is not %s: %s%s".formatted(file, form, e.getOriginalMessage(), place), e);
    }
}
