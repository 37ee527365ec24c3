package cuzk4j.groth16.params;

import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Group;
import cuzk4j.math.curve.Point;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads verifying keys. */
public final class VerifyingKeyFile {
    /** Forty times what Filecoin's largest circuit has. It keeps a damaged count from filling the heap. */
    private static final int MAX_INPUTS = 1 << 20;

    private static final String DOWNLOAD_HINT = ". A failed download can leave a web server's error page in its place";

    private VerifyingKeyFile() {}

    /**
     * Reads the key at the start of a {@code .vk} or {@code .params} file.
     *
     * @throws ParameterException if there is none
     */
    public static VerifyingKey read(Path path) {
        try (ParameterChannel file = ParameterChannel.open(path)) {
            return read(file);
        }
    }

    static VerifyingKey read(ParameterChannel file) {
        G1 alpha = alpha(file);
        ByteBuffer head =
                file.read(0, (int) VerifyingKey.bytes(0), "the verifying key").position(G1.AFFINE_BYTES);
        G1 betaG1 = point(file, head, G1.GROUP, "beta in G1");
        G2 betaG2 = point(file, head, G2.GROUP, "beta in G2");
        G2 gamma = point(file, head, G2.GROUP, "gamma");
        G1 deltaG1 = point(file, head, G1.GROUP, "delta in G1");
        G2 deltaG2 = point(file, head, G2.GROUP, "delta in G2");
        return new VerifyingKey(alpha, betaG1, betaG2, gamma, deltaG1, deltaG2, inputs(file, head.getInt()));
    }

    /** The first point, which is where a failed download shows. */
    private static G1 alpha(ParameterChannel file) {
        if (file.size() > 0 && file.size() < G1.AFFINE_BYTES) {
            throw file.problem("is cut short: it has " + file.size() + " bytes" + DOWNLOAD_HINT);
        }
        byte[] encoded = file.read(0, G1.AFFINE_BYTES, "the verifying key").array();
        return point(file, encoded, G1.GROUP, "alpha", DOWNLOAD_HINT);
    }

    private static List<G1> inputs(ParameterChannel file, int count) {
        if (count < 1 || count > MAX_INPUTS) {
            throw file.problem("is damaged: its verifying key claims " + Integer.toUnsignedString(count) + " inputs");
        }
        ByteBuffer encoded = file.read(VerifyingKey.bytes(0), count * G1.AFFINE_BYTES, "the verifying key");
        List<G1> inputs = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            inputs.add(point(file, encoded, G1.GROUP, "input " + i));
        }
        return inputs;
    }

    private static <P extends Point<P>> P point(ParameterChannel file, ByteBuffer from, Group<P> group, String name) {
        byte[] encoded = new byte[group.affineBytes()];
        from.get(encoded);
        return point(file, encoded, group, name, "");
    }

    private static <P extends Point<P>> P point(
            ParameterChannel file, byte[] encoded, Group<P> group, String name, String hint) {
        String place = "is damaged or is no parameter file: " + name + " of its verifying key is ";
        P point;
        try {
            point = group.deserialize(encoded);
        } catch (IllegalArgumentException e) {
            throw file.problem(place + e.getMessage() + hint);
        }
        if (point.isInfinity()) {
            throw file.problem(place + "the point at infinity");
        }
        return point;
    }
}
