package cuzk4j.bench.rig;

import cuzk4j.command.options.DaemonOptions;
import cuzk4j.command.terminal.CommandPart;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.server.config.Quantities;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The processes that {@code bench} starts beside itself. The neighbour must come first, to shape the card. */
public final class RigOptions extends CommandPart {

    @Option(
            names = "--leave",
            paramLabel = "SIZE",
            description = "Start a neighbour: a process that holds all of the card's memory but this much.")
    private @Nullable String leave;

    @Option(names = "--greedy", description = "A neighbour takes all free card memory and frees it, again and again.")
    private boolean greedy;

    @Option(
            names = "--neighbour-card",
            paramLabel = "CARD",
            description = "The number, PCI address or UUID of the neighbour's card (default: 0).")
    private CardId card = CardId.numbered(0);

    @Option(
            names = "--serve",
            paramLabel = "COMMAND",
            description =
                    "A shell command that starts the daemon of --addr, in a cgroup say. It is stopped at the end.")
    private @Nullable String serve;

    public boolean isGreedy() {
        return greedy;
    }

    /** Empty if there is no neighbour. */
    public Optional<String> neighbourInWords() {
        return leave == null
                ? Optional.of("greedy").filter(_ -> greedy)
                : Optional.of("leaves " + leave + (greedy ? ", greedy" : ""));
    }

    /** Returns once the neighbour holds its memory. Null if none is wanted. */
    public @Nullable NeighbourProcess startNeighbour(DaemonOptions daemon) throws IOException {
        require(serve == null || daemon.isRemote(), "--serve needs --addr: where that daemon will listen");
        long leaveBytes = parsed("--leave: ", () -> leave == null ? Long.MAX_VALUE : Quantities.bytes(leave));
        return leave != null || greedy ? new NeighbourProcess(NeighbourMain.command(card, leaveBytes)) : null;
    }

    /** Returns once the daemon answers. Null unless it is ours to start. */
    public @Nullable ServedDaemon startDaemon(DaemonOptions daemon) throws IOException, InterruptedException {
        return serve == null ? null : ServedDaemon.start(serve, daemon);
    }
}
