package cuzk4j.cli.commands;

import cuzk4j.cli.session.SampleRequests;
import cuzk4j.cli.terminal.Subcommand;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.server.wire.RequestFiles;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sample",
        description = "Print a valid request for sample sectors, which hold only what the challenges open.")
public final class SampleCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "KIND", description = "porep, snap, wpost or winning.")
    private ProofKind kind;

    @Parameters(index = "1", paramLabel = "NUMBER", description = "The registered proof, such as 8 for a 32 GiB PoRep.")
    private long registeredProof;

    @Option(names = "--sectors", paramLabel = "N", description = "Sectors in a WindowPoSt partition (default: 1).")
    private int sectors = 1;

    @Option(names = "--miner", paramLabel = "N", description = "The miner's number (default: 1000).")
    private long miner = SampleRequests.MINER;

    @Option(names = "--sector", paramLabel = "N", description = "The first sector's number (default: 1).")
    private long sector = 1;

    @Option(names = "--seed", paramLabel = "N", description = "Equal options give equal requests (default: 0).")
    private long seed;

    @Override
    protected void run() throws IOException {
        require(miner >= 0 && sector >= 0, "--miner and --sector cannot be negative");
        SampleOptions options = new SampleOptions(sectors, miner, sector, seed);
        RequestFiles.write(
                showing("making the sample", () -> SampleRequests.of(kind, registeredProof, options)), out());
    }
}
