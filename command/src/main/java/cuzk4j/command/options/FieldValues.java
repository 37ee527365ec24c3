package cuzk4j.command.options;

import com.google.protobuf.ByteString;
import cuzk4j.bridges.lotus.CommitmentCid;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** Randomness and commitments as tools print them: cuzk-bench in hex, grpcurl in base64, and Lotus as CIDs. */
final class FieldValues {
    private static final Pattern WORD = Pattern.compile("\\w+");

    private FieldValues() {}

    static ByteString bytes(String text) {
        String value = text.strip();
        if (value.matches("(0x)?\\p{XDigit}{64}")) {
            return ByteString.copyFrom(HexFormat.of().parseHex(value.replaceFirst("^0x", "")));
        }
        if (value.matches("[A-Za-z0-9+/]{43}=")) {
            return ByteString.copyFrom(Base64.getDecoder().decode(value));
        }
        throw new IllegalArgumentException(
                "'%s' is not 32 bytes: write 64 hex digits, or 44 characters of base64".formatted(text));
    }

    static ByteString commR(String text) {
        return commitment(
                text, CommitmentCid.SEALED, "a sealed sector's CID has 65 characters, and begins with bagboea4b5abc");
    }

    static ByteString commD(String text) {
        return commitment(
                text, CommitmentCid.UNSEALED, "unsealed data's CID has 64 characters, and begins with baga6ea4seaq");
    }

    /** The CID may stand in lotus-bench's line {@code d:CID r:CID}. */
    private static ByteString commitment(String text, CommitmentCid kind, String rule) {
        Optional<ByteString> digest = WORD.matcher(text)
                .results()
                .flatMap(word -> kind.digest(word.group()).stream())
                .findFirst();
        if (digest.isPresent()) {
            return digest.get();
        }
        if (text.matches("(?s)([dr]:)?ba[fg][a-z2-7]*(\\s.*)?")) {
            throw new IllegalArgumentException("'" + text + "' is not this commitment: " + rule);
        }
        return bytes(text);
    }
}
