package cuzk4j.command.options;

import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.command.files.OperatorFiles;
import cuzk4j.command.files.OperatorFiles.Form;
import cuzk4j.command.terminal.CommandPart;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.DamagedSectorsException;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.server.wire.Messages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Reads request files. The options are cuzk-bench's, and supply what a c1.json or a vanilla file leaves out. */
public final class RequestOptions extends CommandPart {
    private static final long USUAL_MINER = 1000;
    private static final long USUAL_SECTOR = 1;
    private static final ByteString USUAL_RANDOMNESS = ByteString.copyFrom(new byte[32]);

    @Option(
            names = {"-t", "--type"},
            paramLabel = "KIND",
            description = "What a vanilla file proves: snap, wpost or winning.")
    private @Nullable ProofKind kind;

    @Option(
            names = {"--miner-id", "--miner-addr", "--miner"},
            paramLabel = "MINER",
            converter = Converters.Miner.class,
            description = "Such as 1234 or f01234 (default: the request's, or 1000).")
    private @Nullable Long miner;

    @Option(
            names = {"--sector-num", "--sector-number"},
            paramLabel = "N",
            converter = Converters.Sector.class,
            description = "The sector (default: the file's, or 1).")
    private @Nullable Long sector;

    @Option(
            names = {"--registered-proof", "--sector-size"},
            paramLabel = "PROOF",
            description = "Filecoin's number or name of the proof type, or a sector size"
                    + " (default for a vanilla file: today's proof of the size that fits it).")
    private @Nullable String registeredProof;

    @Option(names = "--partition", paramLabel = "K", description = "A WindowPoSt's partition index.")
    private @Nullable Integer partition;

    @Option(
            names = "--randomness",
            paramLabel = "HEX",
            converter = Converters.Randomness.class,
            description = "A PoSt's randomness, in hex or base64 (default: zeros).")
    private @Nullable ByteString randomness;

    @Option(
            names = "--comm-r-old",
            paramLabel = "CID",
            converter = Converters.CommR.class,
            description = "For SnapDeals: the sector key, as a CID or in hex or base64.")
    private @Nullable ByteString commROld;

    @Option(
            names = "--comm-r-new",
            paramLabel = "CID",
            converter = Converters.CommR.class,
            description = "For SnapDeals: the new sealed sector.")
    private @Nullable ByteString commRNew;

    @Option(
            names = "--comm-d-new",
            paramLabel = "CID",
            converter = Converters.CommD.class,
            description = "For SnapDeals: the new data.")
    private @Nullable ByteString commDNew;

    public SubmitProofRequest read(Path file) throws IOException {
        OperatorFiles.Content content = OperatorFiles.read(file);
        SubmitProofRequest.Builder request = content.request().toBuilder();
        ProofKind proves = kindOf(file, content);
        if (content.form() != Form.REQUEST) {
            fillGaps(file, content.form(), proves, request);
        }
        applyOptions(proves, request);
        if (content.form() == Form.VANILLA && registeredProof == null) {
            request.setRegisteredProof(fittingProof(proves, request.build()));
        }
        return request.build();
    }

    public Statement decode(Path file) throws IOException {
        return Messages.toStatement(read(file));
    }

    private ProofKind kindOf(Path file, OperatorFiles.Content content) throws IOException {
        if (content.form() != Form.VANILLA) {
            ProofKind own = Messages.toRequest(content.request()).kind();
            if (kind != null && kind != own) {
                throw new IOException("%s is a request for %s: leave out --type".formatted(file, own.displayName()));
            }
            return own;
        }
        if (kind == null) {
            throw new IOException(file + " is not a request. If it holds vanilla proofs, as cuzk-bench's files,"
                    + " Lotus's vproofs.json and Curio's snap-vproof.json do, name their kind with --type");
        }
        if (kind == ProofKind.POREP) {
            throw new IOException(file + " is not a c1.json, which PoRep needs. SupraSeal's binary"
                    + " commit-phase1-output is not read: Curio turns it into JSON before it is sent");
        }
        return kind;
    }

    /** Puts in cuzk-bench's defaults, and says so where a wrong one would fail the job. */
    private void fillGaps(Path file, Form form, ProofKind proves, SubmitProofRequest.Builder request)
            throws IOException {
        request.setProofKind(Messages.onWire(proves)).setMinerId(USUAL_MINER);
        if (form != Form.C1) {
            request.setSectorNumber(USUAL_SECTOR);
        }
        switch (proves) {
            case POREP -> {
                noteUnless(miner != null, file + " names no miner, so it is taken for f01000; see --miner-id");
                noteUnless(
                        sector != null || form == Form.C1,
                        file + " names no sector, so it is taken for sector 1; see --sector-num");
            }
            case SNAP -> {
                if (commROld == null || commRNew == null || commDNew == null) {
                    throw new IOException(file + " does not hold comm_r_old, comm_r_new and comm_d_new:"
                            + " give --comm-r-old, --comm-r-new and --comm-d-new");
                }
            }
            case WINDOW_POST, WINNING_POST -> {
                request.setRandomness(USUAL_RANDOMNESS);
                noteUnless(randomness != null, file + " holds no randomness, so zeros are taken; see --randomness");
            }
        }
    }

    private void noteUnless(boolean given, String note) {
        if (!given) {
            err().println("note: " + note);
        }
    }

    private void applyOptions(ProofKind proves, SubmitProofRequest.Builder request) {
        require(partition == null || partition >= 0, "--partition cannot be negative");
        Optional.ofNullable(registeredProof)
                .map(text -> parsed("--registered-proof: ", () -> Spellings.registeredProof(proves, text)))
                .ifPresent(request::setRegisteredProof);
        Optional.ofNullable(miner).ifPresent(request::setMinerId);
        Optional.ofNullable(sector).ifPresent(request::setSectorNumber);
        Optional.ofNullable(partition).ifPresent(request::setPartitionIndex);
        Optional.ofNullable(randomness).ifPresent(request::setRandomness);
        Optional.ofNullable(commROld).ifPresent(request::setCommROld);
        Optional.ofNullable(commRNew).ifPresent(request::setCommRNew);
        Optional.ofNullable(commDNew).ifPresent(request::setCommDNew);
    }

    /** Each size has paths of its own shape, so at most one fits. If none does, the refusal is that of 32 GiB. */
    private static long fittingProof(ProofKind kind, SubmitProofRequest request) {
        List<Long> proofs = Stream.concat(Stream.of(SectorSize.GIB_32), Stream.of(SectorSize.values()))
                .distinct()
                .map(size -> new CircuitId(kind, size).defaultRegisteredProof())
                .toList();
        return proofs.stream()
                .filter(proof ->
                        decodes(request.toBuilder().setRegisteredProof(proof).build()))
                .findFirst()
                .orElse(proofs.getFirst());
    }

    private static boolean decodes(SubmitProofRequest request) {
        try {
            Messages.toStatement(request);
            return true;
        } catch (InvalidRequestException e) {
            return e instanceof DamagedSectorsException;
        }
    }
}
