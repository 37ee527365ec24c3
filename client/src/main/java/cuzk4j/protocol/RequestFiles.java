package cuzk4j.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Requests on disk: a {@code SubmitProofRequest} in protobuf's JSON mapping, which grpcurl can send too.
 * One that is wrapped as {@code {"submit": …}}, as grpcurl sends it to {@code Prove}, is read as well. */
public final class RequestFiles {
    /** The parser quotes a bad value whole, and a value can have 70 MB. */
    private static final int LONGEST_REASON = 200;

    private RequestFiles() {}

    /** For a file that is no request, the exception names the file and the cause. */
    public static SubmitProofRequest read(Path file) throws IOException {
        return parse(file, Files.readAllBytes(file));
    }

    /** As {@link #read}, for content that is already in memory. */
    public static SubmitProofRequest parse(Path file, byte[] content) throws IOException {
        ProveRequest.Builder request = ProveRequest.newBuilder();
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
            Set<String> keys = keysOfOneJsonValue(file, content);
            if (keys.contains("result") || keys.contains("proof")) {
                throw new IOException(file + " is not a request: it is a daemon's answer to one");
            }
            JsonFormat.parser().merge(text, keys.contains("submit") ? request : request.getSubmitBuilder());
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is not a request: it is not UTF-8 text", e);
        } catch (InvalidProtocolBufferException e) {
            throw new IOException(file + " is not a request: " + reason(e), e);
        }
        return request.getSubmit();
    }

    public static void write(SubmitProofRequest request, Appendable out) throws IOException {
        RequestPrinter.print(request, out);
        out.append('\n');
    }

    /** Protobuf's parser would ignore a second request, and take the last of two equal keys. */
    private static Set<String> keysOfOneJsonValue(Path file, byte[] content) throws IOException {
        try (JsonParser json = new JsonFactory().createParser(content)) {
            if (json.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).nextToken() == null) {
                throw new IOException(file + " is not a request: it is empty");
            }
            Set<String> keys = new HashSet<>();
            while (json.getParsingContext().inObject() && json.nextFieldName() != null) {
                keys.add(json.currentName());
                json.nextToken();
                json.skipChildren();
            }
            if (json.skipChildren().nextToken() != null) {
                throw new JsonParseException(json, "more follows the request");
            }
            return keys;
        } catch (JsonProcessingException e) {
            String place =
                    e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
            throw new IOException(file + " is not a request: " + place + e.getOriginalMessage(), e);
        }
    }

    private static String reason(InvalidProtocolBufferException e) {
        String reason = String.valueOf(e.getMessage())
                .replaceAll("(\\w+\\.)+\\w+Exception: ", "")
                .lines()
                .findFirst()
                .orElse("");
        return reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "..." : reason;
    }
}
