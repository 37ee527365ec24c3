package cuzk4j.filecoin.merkle;

import org.bouncycastle.crypto.digests.Blake2bDigest;

/** BLAKE2b in the two forms that Filecoin uses. */
public final class Blake2b {
    private Blake2b() {}

    /** The unkeyed digest of 64 bytes. */
    public static Blake2bDigest create() {
        return new Blake2bDigest();
    }

    public static byte[] hash(byte[] message) {
        return finish(create(), message);
    }

    /** The keyed digest of 32 bytes. */
    public static byte[] keyed(byte[] key, byte[]... parts) {
        return finish(new Blake2bDigest(key, 32, null, null), parts);
    }

    public static byte[] finish(Blake2bDigest digest, byte[]... lastParts) {
        for (byte[] part : lastParts) {
            digest.update(part, 0, part.length);
        }
        byte[] hash = new byte[digest.getDigestSize()];
        digest.doFinal(hash, 0);
        return hash;
    }
}
