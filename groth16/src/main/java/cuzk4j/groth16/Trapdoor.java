package cuzk4j.groth16;

import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/** The secrets of a set-up over the standard generators. Whoever knows them can forge proofs. */
public record Trapdoor(Fr tau, Fr alpha, Fr beta, Fr gamma, Fr delta) {
    /** Equal seeds give equal parameters, on every back end. They are for tests and benchmarks only. */
    public static Trapdoor fromSeed(long seed) {
        return new Trapdoor(
                secret(seed, "tau"),
                secret(seed, "alpha"),
                secret(seed, "beta"),
                secret(seed, "gamma"),
                secret(seed, "delta"));
    }

    /** Completes the key, given (beta·A_i + alpha·B_i + C_i)(tau) / gamma in G1 for each input i. */
    public VerifyingKey verifyingKey(List<G1> inputs) {
        return new VerifyingKey(
                G1.GENERATOR.multiply(alpha),
                G1.GENERATOR.multiply(beta),
                G2.GENERATOR.multiply(beta),
                G2.GENERATOR.multiply(gamma),
                G1.GENERATOR.multiply(delta),
                G2.GENERATOR.multiply(delta),
                inputs);
    }

    private static Fr secret(long seed, String name) {
        byte[] label = ("cuzk4j set-up " + seed + " " + name).getBytes(StandardCharsets.US_ASCII);
        try {
            return Fr.of(new BigInteger(1, MessageDigest.getInstance("SHA-512").digest(label)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
