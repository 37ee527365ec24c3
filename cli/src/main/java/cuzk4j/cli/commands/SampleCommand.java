package cuzk4j.cli.commands;

import cuzk4j.command.options.Converters;
import cuzk4j.command.options.FilledOption;
import cuzk4j.command.options.Spellings;
import cuzk4j.command.session.SampleRequests;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.protocol.RequestFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sample",
        description = "Print a valid request for sample sectors, which hold only what the challenges open.")
public final class SampleCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "KIND",
            description = "porep, snap, wpost or winning; or a circuit, such as porep-32g, with no NUMBER.")
    private String subject = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "NUMBER",
            description = "The registered proof, such as 8 for a 32 GiB PoRep, or its name, or a sector size.")
    private @Nullable String proof;

    @Option(names = "--sectors", paramLabel = "N", description = "Sectors in a WindowPoSt partition (default: 1).")
    private int sectors = 1;

    @Option(
            names = {"--miner", "--miner-id"},
            paramLabel = "MINER",
            converter = Converters.Miner.class,
            description = "Such as 1234 or f01234 (default: 1000).")
    private long miner = SampleRequests.MINER;

    @Option(
            names = {"--sector", "--sector-num"},
            paramLabel = "N",
            converter = Converters.Sector.class,
            description = "The first sector's number (default: 1).")
    private long sector = 1;

    @Option(names = "--seed", paramLabel = "N", description = "Equal options give equal requests (default: 0).")
    private long seed;

    @Mixin
    private FilledOption filled;

    @Override
    protected void run() throws IOException {
        ProofKind kind =
                parsed("", () -> proof == null ? Spellings.circuit(subject).kind() : Spellings.kind(subject));
        long number = parsed(
                "",
                () -> proof == null
                        ? Spellings.circuit(subject).defaultRegisteredProof()
                        : Spellings.registeredProof(kind, proof));
        SampleOptions options = new SampleOptions(sectors, miner, sector, seed, filled.percent());
        RequestFiles.write(showing("making the sample", () -> SampleRequests.of(kind, number, options)), out());
    }
}
