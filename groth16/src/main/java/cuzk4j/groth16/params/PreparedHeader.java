package cuzk4j.groth16.params;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * The first bytes of a prepared file, which also say where its points are. Numbers have 32 bits and are big-endian. A
 * point has 96 bytes, and is encoded as in a parameter file.
 *
 * <pre>
 *    0  "cuzk4j prepared" and a line feed
 *   16  the format, then the numbers of inputs (with the constant one), auxiliary variables and rows
 *   32  the identity
 *   64  the checksum, then zeros
 * 4096  G for each row, then L′ for each input and each auxiliary variable
 * </pre>
 *
 * @param identity the SHA-256 of the original's verifying key, in hexadecimal
 * @param checksum of all that follows the header
 */
record PreparedHeader(KeyFormat format, int inputs, int aux, int rows, String identity, int checksum) {
    static final int BYTES = 4096;

    private static final byte[] MAGIC = "cuzk4j prepared\n".getBytes(StandardCharsets.US_ASCII);
    private static final int IDENTITY_BYTES = 32;
    private static final long CHECKSUM_PIECE_BYTES = 4 << 20;

    /** In the newest format, and with no checksum yet. */
    static PreparedHeader of(Circuit circuit, VerifyingKey key) {
        return new PreparedHeader(KeyFormat.NEWEST, circuit.inputs(), circuit.aux(), circuit.rows(), identity(key), 0);
    }

    /** Reads the header, and checks that the file is whole and was made from parameters with this key. */
    static PreparedHeader read(ParameterChannel file, VerifyingKey key) {
        if (!Arrays.equals(file.read(0, MAGIC.length, "the header").array(), MAGIC)) {
            throw file.problem("is damaged or is no prepared key");
        }
        ByteBuffer from = file.read(MAGIC.length, BYTES - MAGIC.length, "the header");
        int version = from.getInt();
        KeyFormat format = KeyFormat.ofPrepared(version)
                .orElseThrow(() -> file.problem("is in format " + Integer.toUnsignedString(version)
                        + ", but this cuzk4j reads formats 1 to " + KeyFormat.NEWEST.version()
                        + ". Upgrade cuzk4j, or prepare the key again"));
        int inputs = from.getInt();
        int aux = from.getInt();
        int rows = from.getInt();
        byte[] identity = new byte[IDENTITY_BYTES];
        from.get(identity);
        PreparedHeader header =
                new PreparedHeader(format, inputs, aux, rows, HexFormat.of().formatHex(identity), from.getInt());
        if (!header.identity.equals(identity(key))) {
            throw file.problem("was prepared from other parameters");
        }
        if (inputs != key.inputs().size() || aux < 0 || rows < inputs) {
            throw file.problem("is damaged: the counts in its header are wrong");
        }
        file.requireLength(header.fileBytes(), "its last point");
        return header;
    }

    static String identity(VerifyingKey key) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(key.toBytes()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** This header with the checksum of what a file holds: the CRC-32C of its pieces' CRC-32Cs. */
    PreparedHeader withChecksumOf(ParameterChannel file, Workers workers) {
        int pieces = (int) Math.ceilDiv(fileBytes() - BYTES, CHECKSUM_PIECE_BYTES);
        ByteBuffer sums = ByteBuffer.allocate(pieces * Integer.BYTES);
        workers.forEach(pieces, piece -> {
            long start = BYTES + piece * CHECKSUM_PIECE_BYTES;
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment bytes = arena.allocate(Math.min(CHECKSUM_PIECE_BYTES, fileBytes() - start));
                file.read(start, bytes);
                sums.putInt(piece * Integer.BYTES, crc(bytes.asByteBuffer()));
            }
        });
        return new PreparedHeader(format, inputs, aux, rows, identity, crc(sums));
    }

    byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .put(MAGIC)
                .putInt(format.version())
                .putInt(inputs)
                .putInt(aux)
                .putInt(rows)
                .put(HexFormat.of().parseHex(identity))
                .putInt(checksum)
                .array();
    }

    /** Where a range of G, for the query H, or of the auxiliary variables' L′ starts. */
    long offset(Query query, long first, long count) {
        return switch (query) {
            case H -> BYTES + Objects.checkFromIndexSize(first, count, rows) * G1.AFFINE_BYTES;
            case L -> inputsOffset() + (inputs + Objects.checkFromIndexSize(first, count, aux)) * G1.AFFINE_BYTES;
            case A, B_G1, B_G2 -> throw new IllegalArgumentException("A prepared file holds no " + query.label());
        };
    }

    long inputsOffset() {
        return offset(Query.H, rows, 0);
    }

    long fileBytes() {
        return offset(Query.L, aux, 0);
    }

    private static int crc(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
