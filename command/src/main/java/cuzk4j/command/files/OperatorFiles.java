package cuzk4j.command.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import cuzk.v1.ProofKind;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.lotus.StoredCall;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.porep.Phase1Wrapper;
import cuzk4j.protocol.RequestFiles;
import cuzk4j.support.Text;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The forms of a request on disk. The content decides which one a file is, and its name does not. */
public final class OperatorFiles {
    /** What a file holds, and so what the user has to add. */
    public enum Form {
        /** A whole {@code SubmitProofRequest}, or a call that the Lotus worker has stored. */
        REQUEST,
        /** Lotus's {@code c1.json}, which names no miner. */
        C1,
        /** The output of the first commit phase without Lotus's wrapper, which names no sector either. */
        BARE_C1,
        /** Vanilla proofs alone, which do not even say of which kind they are. */
        VANILLA
    }

    /** The fields that the form does not have are unset. */
    public record Content(Form form, SubmitProofRequest request) {}

    /** The daemon's largest message, in base64. */
    private static final int MOST_BYTES = 384 << 20;

    /** Keeps the tree within the heap. A bare C1 output of 64 GiB has about 11 million. */
    private static final long MOST_TOKENS = 20_000_000;

    /** Every list in bincode has a 64-bit length, and no text has this many zeros in a row. */
    private static final byte[] BINCODE_MARK = new byte[4];

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(MOST_BYTES)
                            .maxTokenCount(MOST_TOKENS)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private OperatorFiles() {}

    public static Content read(Path file) throws IOException {
        byte[] content = InputFiles.read(file, "a request", MOST_BYTES);
        Optional<SubmitProofRequest> call = lotusCall(file, content);
        if (call.isPresent()) {
            return new Content(Form.REQUEST, call.get());
        }
        if (Bytes.indexOf(content, BINCODE_MARK) >= 0) {
            return vanilla(List.of(ByteString.copyFrom(content)));
        }
        JsonNode tree = tree(file, content);
        if (tree.isArray()) {
            return vanilla(entries(file, tree));
        }
        if (tree instanceof ObjectNode wrapper && wrapper.has("Phase1Out")) {
            return c1(file, wrapper);
        }
        if (tree.has("replica_id")) {
            return bareC1(file, tree);
        }
        SubmitProofRequest request = RequestFiles.parse(file, content);
        if (request.getProofKindValue() == 0 || request.getProofKind() == ProofKind.UNRECOGNIZED) {
            throw new IOException(file + " is not a request: proofKind is missing or unknown");
        }
        return new Content(Form.REQUEST, request);
    }

    private static Optional<SubmitProofRequest> lotusCall(Path file, byte[] content) throws IOException {
        try {
            return StoredCall.parse(content);
        } catch (BadTaskException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    private static JsonNode tree(Path file, byte[] content) throws IOException {
        try {
            return JSON.readTree(content);
        } catch (JsonProcessingException e) {
            String place = e.getLocation() == null ? "" : " (" + e.getLocation().offsetDescription() + ")";
            throw notJson(file, e.getOriginalMessage().replaceFirst(": enable `.*", "") + place, e);
        } catch (CharConversionException e) {
            throw notJson(file, String.valueOf(e.getMessage()), e);
        }
    }

    private static IOException notJson(Path file, String reason, IOException cause) {
        return new IOException(file + " is not valid JSON, nor a raw vanilla proof: " + Text.oneLine(reason), cause);
    }

    /** Go writes bytes in base64, and Rust as a list of numbers. */
    private static List<ByteString> entries(Path file, JsonNode list) throws IOException {
        List<ByteString> proofs = new ArrayList<>();
        for (JsonNode entry : list) {
            try {
                proofs.add(ByteString.copyFrom(Optional.ofNullable(JSON.treeToValue(entry, byte[].class))
                        .orElseGet(() -> new byte[0])));
            } catch (JsonProcessingException e) {
                throw new IOException(
                        "%s: entry %d is not a vanilla proof in base64. A file holds one request, or one list of these"
                                .formatted(file, proofs.size()),
                        e);
            }
        }
        return proofs;
    }

    private static Content vanilla(List<ByteString> proofs) {
        return new Content(
                Form.VANILLA,
                SubmitProofRequest.newBuilder().addAllVanillaProofs(proofs).build());
    }

    private static Content c1(Path file, ObjectNode wrapper) throws IOException {
        long bytes = wholeNumber(file, wrapper, "SectorSize");
        SectorSize size = size(known -> known.bytes() == bytes)
                .orElseThrow(() ->
                        new IOException("%s: SectorSize is %d, which is not one of Filecoin's".formatted(file, bytes)));
        byte[] json = JSON.writeValueAsBytes(wrapper.retain("SectorNum", "Phase1Out", "SectorSize"));
        return new Content(
                Form.C1,
                porep(size, ByteString.copyFrom(json))
                        .setSectorNumber(wholeNumber(file, wrapper, "SectorNum"))
                        .build());
    }

    private static Content bareC1(Path file, JsonNode phase1) throws IOException {
        String name = phase1.path("registered_proof").asText();
        SectorSize size = size(known -> name.startsWith("StackedDrg" + known.displayName()))
                .orElseThrow(() -> new IOException(file + ": registered_proof is not one of PoRep's names"));
        ByteString wrapped = ByteString.copyFrom(Phase1Wrapper.wrap(JSON.writeValueAsBytes(phase1), 0, size));
        return new Content(Form.BARE_C1, porep(size, wrapped).build());
    }

    private static SubmitProofRequest.Builder porep(SectorSize size, ByteString wrapper) {
        return SubmitProofRequest.newBuilder()
                .setProofKind(ProofKind.POREP_SEAL_COMMIT)
                .setRegisteredProof(new CircuitId(cuzk4j.filecoin.model.ProofKind.POREP, size).defaultRegisteredProof())
                .setSectorSize(size.bytes())
                .setVanillaProof(wrapper);
    }

    private static Optional<SectorSize> size(Predicate<SectorSize> fits) {
        return Stream.of(SectorSize.values()).filter(fits).findAny();
    }

    private static long wholeNumber(Path file, ObjectNode wrapper, String key) throws IOException {
        JsonNode value = wrapper.path(key);
        if (!value.isIntegralNumber() || !value.canConvertToLong() || value.longValue() < 0) {
            throw new IOException("%s: %s must be a whole number, without quotes".formatted(file, key));
        }
        return value.longValue();
    }
}
