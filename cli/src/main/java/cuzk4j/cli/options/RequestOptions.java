package cuzk4j.cli.options;

import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.cli.files.OperatorFiles;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Workers;
import cuzk4j.server.wire.RequestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Reads request files. The options are cuzk-bench's, and supply what a c1.json or a vanilla file leaves out. */
public final class RequestOptions {
    @Option(
            names = {"-t", "--type"},
            paramLabel = "KIND",
            description = "The file is a vanilla file of cuzk-bench for snap, wpost or winning.")
    private @Nullable ProofKind kind;

    @Option(names = "--miner-id", paramLabel = "N", description = "The miner (default: the request's, or 1000).")
    private @Nullable Long miner;

    @Option(names = "--sector-num", paramLabel = "N", description = "The sector (default: the file's, or 1).")
    private @Nullable Long sector;

    @Option(
            names = "--registered-proof",
            paramLabel = "N",
            description = "Filecoin's number of the proof type (default for a vanilla file: that of 32 GiB).")
    private @Nullable Long registeredProof;

    @Option(names = "--partition", paramLabel = "K", description = "A WindowPoSt's partition index.")
    private @Nullable Integer partition;

    @Option(names = "--randomness", paramLabel = "HEX", description = "A PoSt's randomness (default: zeros).")
    private @Nullable ByteString randomness;

    @Option(names = "--comm-r-old", paramLabel = "HEX", description = "For SnapDeals.")
    private @Nullable ByteString commROld;

    @Option(names = "--comm-r-new", paramLabel = "HEX", description = "For SnapDeals.")
    private @Nullable ByteString commRNew;

    @Option(names = "--comm-d-new", paramLabel = "HEX", description = "For SnapDeals.")
    private @Nullable ByteString commDNew;

    public SubmitProofRequest read(Path file) throws IOException {
        SubmitProofRequest.Builder request = OperatorFiles.read(file, kind).toBuilder();
        Optional.ofNullable(miner).ifPresent(request::setMinerId);
        Optional.ofNullable(sector).ifPresent(request::setSectorNumber);
        Optional.ofNullable(registeredProof).ifPresent(request::setRegisteredProof);
        Optional.ofNullable(partition).ifPresent(request::setPartitionIndex);
        Optional.ofNullable(randomness).ifPresent(request::setRandomness);
        Optional.ofNullable(commROld).ifPresent(request::setCommROld);
        Optional.ofNullable(commRNew).ifPresent(request::setCommRNew);
        Optional.ofNullable(commDNew).ifPresent(request::setCommDNew);
        return request.build();
    }

    public Statement decode(Path file) throws IOException {
        return Statements.decode(RequestFiles.toRequest(read(file)), Workers.common());
    }
}
