package cuzk4j.bridges.task;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;

/** What the last step of sealing ("C2") needs in both bridges. */
public final class SealCommits {
    /** Writes the JSON that the step before it ("C1") made. */
    public interface Phase1Source {
        void writeTo(OutputStream out) throws IOException;
    }

    private SealCommits() {}

    /** Makes a request's {@code vanilla_proof} in the given memory: the C1 JSON in base64, inside a JSON object. */
    public static ByteString wrap(Phase1Source phase1, PooledBytes memory) throws IOException {
        OutputStream out = memory.output();
        out.write("{\"Phase1Out\":\"".getBytes(US_ASCII));
        try (OutputStream encoded = Base64.getEncoder().wrap(out)) {
            phase1.writeTo(encoded);
        }
        out.write("\"}".getBytes(US_ASCII));
        return memory.view();
    }

    /** The daemon refuses these too, but at full size they are past every limit, and it would never see their name. */
    public static BadTaskException nonInteractive(String proofType) {
        return new BadTaskException(
                "non-interactive PoRep (" + proofType + ") is not supported, because its proofs must be aggregated");
    }
}
