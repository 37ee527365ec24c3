package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Hashes billions of small values, by gathering them into a buffer first. */
final class Sha256Stream {
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 14).order(ByteOrder.LITTLE_ENDIAN);
    private final MessageDigest digest;

    Sha256Stream() {
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }

    void putInt(int value) {
        makeRoom();
        buffer.putInt(value);
    }

    void putElement(byte[] element) {
        makeRoom();
        buffer.put(element, 0, Fr.BYTES);
    }

    /** The digest of everything so far, in hexadecimal. More may follow. */
    String hex() {
        drain();
        try {
            return HexFormat.of().formatHex(((MessageDigest) digest.clone()).digest());
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException("this runtime's SHA-256 cannot be copied", e);
        }
    }

    private void makeRoom() {
        if (buffer.remaining() < Fr.BYTES) {
            drain();
        }
    }

    private void drain() {
        digest.update(buffer.flip());
        buffer.clear();
    }
}
