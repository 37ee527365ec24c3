package cuzk4j.filecoin.merkle;

import cuzk4j.math.Fr;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** SHA-256, and Filecoin's way of turning it into a field element. */
public final class Sha256 {
    private Sha256() {}

    public static MessageDigest create() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform has SHA-256", e);
        }
    }

    public static byte[] hash(byte[]... parts) {
        MessageDigest digest = create();
        for (byte[] part : parts) {
            digest.update(part);
        }
        return digest.digest();
    }

    /** The digest's low 254 bits. */
    public static Fr toField(byte[]... parts) {
        return Nodes.truncate(hash(parts));
    }
}
