package cuzk4j.bench.rig;

import cuzk4j.command.options.DaemonOptions;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.server.config.Quantities;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The processes that {@code bench} starts beside itself. The neighbour must come first, to shape the card. */
public final class RigOptions {
    @Spec
    private CommandSpec command;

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

    /** Returns once the neighbour holds its memory, and the daemon, if it is ours to start, answers. */
    public Rig start(DaemonOptions daemon) throws IOException, InterruptedException {
        if (serve != null && !daemon.isRemote()) {
            throw new ParameterException(command.commandLine(), "--serve needs --addr: where that daemon will listen");
        }
        long leaveBytes = leaveBytes();
        NeighbourProcess neighbour =
                leave != null || greedy ? new NeighbourProcess(NeighbourMain.command(card, leaveBytes)) : null;
        try {
            return new Rig(
                    Optional.ofNullable(neighbour),
                    serve == null ? Optional.empty() : Optional.of(ServedDaemon.start(serve, daemon)));
        } catch (IOException | InterruptedException | RuntimeException e) {
            if (neighbour != null) {
                neighbour.close();
            }
            throw e;
        }
    }

    private long leaveBytes() {
        try {
            return leave == null ? Long.MAX_VALUE : Quantities.bytes(leave);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), "--leave: " + e.getMessage(), e);
        }
    }
}
