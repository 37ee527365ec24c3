package cuzk4j.filecoin.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import cuzk4j.filecoin.merkle.Nodes;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import cuzk4j.support.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Streams through JSON whose shape is known, keys in any order. Each method reads the value whose first token is the
 * current one. A fault is reported with the JSON pointer of its place.
 */
public final class JsonReader {
    /** The C1 JSON nests 16 deep. */
    private static final int MAX_DEPTH = 32;

    /** The largest C1 JSON has about 126,000. Finding repeated keys takes memory for each. */
    private static final int MAX_KEYS = 500_000;

    private static final int MAX_TOKEN_LENGTH = 100;
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNameLength(MAX_TOKEN_LENGTH)
                    .maxNumberLength(MAX_TOKEN_LENGTH)
                    .maxStringLength(MAX_TOKEN_LENGTH)
                    .build())
            .build();

    public interface Value<T> {
        T read(JsonReader json) throws IOException;
    }

    interface Item {
        void read(int index) throws IOException;
    }

    private final JsonParser parser;
    private final String name;
    private final long[] single = new long[4];
    private int keys;

    private JsonReader(JsonParser parser, String name) {
        this.parser = parser;
        this.name = name;
    }

    /** Reads a document that is one value. Messages start with its {@code name}. */
    public static <T> T read(String name, InputStream in, Value<T> root) {
        try (JsonParser parser = FACTORY.createParser(in)) {
            return new JsonReader(parser, name).document(root);
        } catch (IOException e) {
            throw new InvalidRequestException(Text.oneLine(name + " is not JSON: " + e.getMessage()), e);
        }
    }

    private <T> T document(Value<T> root) throws IOException {
        try {
            if (parser.nextToken() == null) {
                throw invalid("it is empty");
            }
            T value = root.read(this);
            if (parser.nextToken() != null) {
                throw invalid("trailing bytes follow the JSON");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw invalid(describe(e));
        }
    }

    private String describe(JsonProcessingException e) {
        String message = e.getOriginalMessage();
        if (e instanceof StreamConstraintsException) {
            return "the JSON nests deeper than %d levels, or has a key or value of more than %d characters"
                    .formatted(MAX_DEPTH, MAX_TOKEN_LENGTH);
        }
        long offset = parser.currentLocation().getByteOffset();
        return e instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")
                ? "the JSON is cut short after " + offset + " bytes"
                : "malformed JSON at byte " + offset + ": " + message;
    }

    /** Enters an object, and moves to its first value as {@link #nextKey} does. */
    public @Nullable String firstKey() throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        return nextKey();
    }

    /** Moves to the object's next value and returns its key, or null at the object's end. */
    public @Nullable String nextKey() throws IOException {
        String key = parser.nextFieldName();
        if (key != null) {
            countKey();
            parser.nextToken();
        }
        return key;
    }

    /** Reads one member of an object, and skips the others. */
    public <T> T member(String wanted, Value<T> member) throws IOException {
        T value = null;
        for (String key = firstKey(); key != null; key = nextKey()) {
            if (key.equals(wanted)) {
                value = member.read(this);
            } else {
                skip();
            }
        }
        return required(value, wanted);
    }

    /** The value of a member, once its object has been read. */
    public <T> T required(@Nullable T value, String key) {
        if (value == null) {
            throw invalid(key + " is missing");
        }
        return value;
    }

    public void skip() throws IOException {
        int depth = parser.currentToken().isStructStart() ? 1 : 0;
        while (depth > 0) {
            switch (parser.nextToken()) {
                case START_ARRAY, START_OBJECT -> depth++;
                case END_ARRAY, END_OBJECT -> depth--;
                case FIELD_NAME -> countKey();
                default -> {}
            }
        }
    }

    /** Reads an array of exactly {@code length} items. */
    void items(int length, String what, Item item) throws IOException {
        expect(JsonToken.START_ARRAY, "an array");
        for (int i = 0; i < length; i++) {
            if (parser.nextToken() == JsonToken.END_ARRAY) {
                throw invalid("expected %d %s, but found %d".formatted(length, what, i));
            }
            item.read(i);
        }
        if (parser.nextToken() != JsonToken.END_ARRAY) {
            throw invalid("expected %d %s, but found more".formatted(length, what));
        }
    }

    public <T> List<T> list(int length, String what, Value<T> item) throws IOException {
        List<T> items = new ArrayList<>(length);
        items(length, what, _ -> items.add(item.read(this)));
        return List.copyOf(items);
    }

    public String text() throws IOException {
        expect(JsonToken.VALUE_STRING, "a string");
        return parser.getText();
    }

    /** Where the current string's characters start in the input. The string itself is not read. */
    public int textOffset() {
        expect(JsonToken.VALUE_STRING, "a string");
        JsonLocation quote = parser.currentTokenLocation();
        if (quote.getByteOffset() < 0) {
            throw invalid("the JSON must be in UTF-8");
        }
        return (int) quote.getByteOffset() + 1;
    }

    public long numberBelow(long limit) throws IOException {
        expect(JsonToken.VALUE_NUMBER_INT, "a whole number");
        long value = parser.getLongValue();
        if (value < 0 || value >= limit) {
            throw invalid("expected a number from 0 to %d, but found %d".formatted(limit - 1, value));
        }
        return value;
    }

    /** An array of 32 numbers. */
    public byte[] bytes() throws IOException {
        limbs(single, 0);
        byte[] bytes = new byte[Fr.BYTES];
        Nodes.words(bytes).put(single);
        return bytes;
    }

    public Fr node() throws IOException {
        node(single, 0);
        return Fr.load(single, 0);
    }

    void node(long[] out, int at) throws IOException {
        limbs(out, at);
        if (!FrArrays.isReduced(out, at)) {
            throw invalid("the value is outside the field");
        }
        FrArrays.fromCanonical(out, at, out, at);
    }

    /** The place comes last, since it can be longer than a line. */
    public InvalidRequestException invalid(String problem) {
        String pointer = parser.getParsingContext().pathAsPointer().toString();
        return new InvalidRequestException(Text.oneLine(
                pointer.isEmpty() ? name + ": " + problem : problem + " (" + name + " at " + pointer + ")"));
    }

    /** Nearly all of a request's time is spent here. */
    private void limbs(long[] out, int at) throws IOException {
        expect(JsonToken.START_ARRAY, "an array of 32 bytes");
        for (int limb = 0; limb < 4; limb++) {
            long value = 0;
            for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
                int next = parser.nextIntValue(-1);
                if (next < 0 || next > 255) {
                    throw invalid("expected 32 numbers from 0 to 255");
                }
                value |= (long) next << shift;
            }
            out[4 * at + limb] = value;
        }
        if (parser.nextToken() != JsonToken.END_ARRAY) {
            throw invalid("expected 32 numbers, but found more");
        }
    }

    private void countKey() {
        if (++keys > MAX_KEYS) {
            throw invalid("the JSON has more than " + MAX_KEYS + " keys");
        }
    }

    private void expect(JsonToken token, String what) {
        if (parser.currentToken() != token) {
            throw invalid("expected " + what);
        }
    }
}
