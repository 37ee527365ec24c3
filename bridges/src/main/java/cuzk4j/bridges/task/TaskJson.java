package cuzk4j.bridges.task;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a task's JSON as a stream. Each method starts at its value's first token, and names the value if it is bad. */
public final class TaskJson {
    /** SnapDeals has 16 at most. The daemon checks the exact number. */
    private static final int MAX_PARTITIONS = 1024;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(64)
                    .maxNameLength(1024)
                    .maxStringLength(1024)
                    .build())
            .build();

    /** Reads the value at the parser's current token. */
    public interface Element {
        ByteString read(String name) throws IOException;
    }

    private TaskJson() {}

    /** The parser stands at the first token. */
    public static JsonParser open(InputStream in) throws IOException {
        JsonParser json = FACTORY.createParser(in);
        json.nextToken();
        return json;
    }

    /** Moves to the value of an object's next member and returns its key, or null at the object's end. */
    public static @Nullable String nextKey(JsonParser json) throws IOException {
        String key = json.nextFieldName();
        if (key != null) {
            json.nextToken();
        }
        return key;
    }

    public static void expect(JsonParser json, JsonToken token, String name, String description) {
        if (json.currentToken() != token) {
            throw new BadTaskException(name + " must be " + description);
        }
    }

    public static void expectObject(JsonParser json, String name) {
        expect(json, JsonToken.START_OBJECT, name, "a JSON object");
    }

    public static String text(JsonParser json, String name) throws IOException {
        expect(json, JsonToken.VALUE_STRING, name, "a string");
        return json.getText();
    }

    public static long unsigned(JsonParser json, String name) throws IOException {
        BigInteger value = json.hasToken(JsonToken.VALUE_NUMBER_INT) ? json.getBigIntegerValue() : null;
        if (value == null || value.signum() < 0 || value.bitLength() > Long.SIZE) {
            throw new BadTaskException(name + " must be a whole number from 0 to 2^64 - 1");
        }
        return value.longValue();
    }

    /** A list with one vanilla proof for each partition. */
    public static List<ByteString> partitions(JsonParser json, String name, Element element) throws IOException {
        expect(json, JsonToken.START_ARRAY, name, "a list");
        List<ByteString> partitions = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (partitions.size() == MAX_PARTITIONS) {
                throw new BadTaskException(name + " is past the limit of " + MAX_PARTITIONS + " partitions");
            }
            partitions.add(element.read(name + "[" + partitions.size() + "]"));
        }
        return partitions;
    }

    public static <T> T required(@Nullable T value, String name) {
        if (value == null) {
            throw new BadTaskException(name + " is missing");
        }
        return value;
    }

    public static String describe(JsonProcessingException fault) {
        String place = fault.getLocation() == null
                ? ""
                : " at byte " + fault.getLocation().getByteOffset();
        return fault instanceof JsonEOFException || fault.getOriginalMessage().startsWith("Unexpected end-of-input")
                ? "the JSON is cut short" + place
                : "malformed JSON" + place + ": " + fault.getOriginalMessage();
    }
}
