package cuzk4j.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.JsonFormat;
import cuzk.v1.ProofKind;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestPrinterTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 49_151, 49_152, 49_153, 1_000_000})
    void printsWhatProtobufDoesInSmallPieces(int bytes) throws IOException {
        byte[] content = new byte[bytes];
        new Random(bytes).nextBytes(content);
        SubmitProofRequest request = SubmitProofRequest.newBuilder()
                .setRequestId("\"<é>\n}")
                .setProofKind(ProofKind.WINNING_POST)
                .setMinerId(-1)
                .setVanillaProof(ByteString.copyFrom(content))
                .addVanillaProofs(ByteString.copyFrom(content))
                .addVanillaProofs(ByteString.EMPTY)
                .setPartitionIndex(3)
                .build();
        StringWriter out = new StringWriter() {
            @Override
            public StringWriter append(CharSequence piece) {
                assertThat(piece.length()).isLessThanOrEqualTo(1 << 16);
                return super.append(piece);
            }
        };

        RequestPrinter.print(request, out);

        assertThat(out).hasToString(JsonFormat.printer().print(request));
    }
}
