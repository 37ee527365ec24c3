package cuzk4j.bridges.lotus;

import com.google.common.io.BaseEncoding;
import com.google.protobuf.ByteString;
import java.util.Locale;
import java.util.Optional;

/** The two kinds of CID in which Lotus writes a commitment: a {@code b}, and then a prefix and 32 bytes in base32. */
public enum CommitmentCid {
    /** A comm_r. */
    SEALED("0182e20381e80220"),
    /** A comm_d. */
    UNSEALED("0181e203922020");

    private static final BaseEncoding BASE32 = BaseEncoding.base32().lowerCase().omitPadding();

    private final ByteString prefix;

    CommitmentCid(String prefix) {
        this.prefix = ByteString.fromHex(prefix);
    }

    /** The commitment, or nothing if the text is no CID of this kind. */
    public Optional<ByteString> digest(String text) {
        if (!text.startsWith("b") || !BASE32.canDecode(text.substring(1))) {
            return Optional.empty();
        }
        ByteString bytes = ByteString.copyFrom(BASE32.decode(text.substring(1)));
        return bytes.size() == prefix.size() + 32 && bytes.startsWith(prefix)
                ? Optional.of(bytes.substring(prefix.size()))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
