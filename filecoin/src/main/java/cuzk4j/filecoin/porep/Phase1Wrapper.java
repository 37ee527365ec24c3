package cuzk4j.filecoin.porep;

import static java.nio.charset.StandardCharsets.US_ASCII;

import cuzk4j.filecoin.codec.JsonReader;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Workers;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Base64;

/** The JSON object in which Curio sends the C1 JSON, as base64 under the key {@code Phase1Out}. */
public final class Phase1Wrapper {
    /** Over twice the largest real request. */
    static final int MAX_BYTES = 128 << 20;

    private static final String NAME = "vanilla_proof";
    private static final long EACH_BYTE = 0x0101010101010101L;

    private Phase1Wrapper() {}

    /**
     * The C1 JSON, decoded piece by piece as it is read. Reading it is long and serial, so between pieces the workers get
     * their chance to cancel it or to do more urgent work. The wrapper's other members are not used.
     */
    static InputStream unwrap(ByteBuffer vanillaProof, Workers workers) {
        ByteBuffer wrapper = vanillaProof.slice();
        if (wrapper.limit() > MAX_BYTES) {
            throw new InvalidRequestException(
                    "%s has %d bytes, but the limit is %d MiB".formatted(NAME, wrapper.limit(), MAX_BYTES >> 20));
        }
        int start = JsonReader.read(
                NAME, new BufferStream(wrapper.duplicate()), json -> json.member("Phase1Out", JsonReader::textOffset));
        return new Base64Stream(wrapper.slice(start, nextQuote(wrapper, start) - start), workers);
    }

    /** Passes over eight bytes at a time while none is a quote, as the string has some 50 million. */
    private static int nextQuote(ByteBuffer json, int from) {
        int at = from;
        while (at + Long.BYTES <= json.limit() && !hasZeroByte(json.getLong(at) ^ (EACH_BYTE * '"'))) {
            at += Long.BYTES;
        }
        while (json.get(at) != '"') {
            at++;
        }
        return at;
    }

    private static boolean hasZeroByte(long word) {
        return ((word - EACH_BYTE) & ~word & (EACH_BYTE << 7)) != 0;
    }

    public static ByteBuffer wrap(byte[] phase1, long sector, SectorSize size) {
        byte[] head = ("{\"SectorNum\":" + Long.toUnsignedString(sector) + ",\"Phase1Out\":\"").getBytes(US_ASCII);
        byte[] body = Base64.getEncoder().encode(phase1);
        byte[] tail = ("\",\"SectorSize\":" + size.bytes() + "}").getBytes(US_ASCII);
        return ByteBuffer.allocate(head.length + body.length + tail.length)
                .put(head)
                .put(body)
                .put(tail)
                .flip();
    }

    /** Reads one buffer after another. */
    private static class BufferStream extends InputStream {
        private ByteBuffer current;

        BufferStream(ByteBuffer first) {
            current = first;
        }

        /** An empty buffer ends the stream. */
        ByteBuffer next() {
            return ProofRequest.EMPTY;
        }

        @Override
        public int read() {
            return refill() ? Byte.toUnsignedInt(current.get()) : -1;
        }

        @Override
        public int read(byte[] out, int offset, int length) {
            if (!refill()) {
                return -1;
            }
            int count = Math.min(length, current.remaining());
            current.get(out, offset, count);
            return count;
        }

        private boolean refill() {
            if (!current.hasRemaining()) {
                current = next();
            }
            return current.hasRemaining();
        }
    }

    /** The JDK's own decoding stream goes byte by byte, and its array decoder is vectorised. */
    private static final class Base64Stream extends BufferStream {
        private static final int PIECE = 1 << 16;

        private final ByteBuffer text;
        private final Workers workers;
        private final byte[] decoded = new byte[PIECE];
        private byte[] piece = new byte[PIECE];

        Base64Stream(ByteBuffer text, Workers workers) {
            super(ProofRequest.EMPTY);
            this.text = text;
            this.workers = workers;
        }

        @Override
        ByteBuffer next() {
            workers.forEach(1, _ -> {});
            if (text.remaining() < piece.length) {
                piece = new byte[text.remaining()];
            }
            text.get(piece);
            try {
                return ByteBuffer.wrap(decoded, 0, Base64.getDecoder().decode(piece, decoded));
            } catch (IllegalArgumentException e) {
                throw new InvalidRequestException(
                        "not standard base64: " + e.getMessage() + " (" + NAME + " at /Phase1Out)", e);
            }
        }
    }
}
