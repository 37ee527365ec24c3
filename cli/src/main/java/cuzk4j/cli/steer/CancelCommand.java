package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.support.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "Cancel a job, or the jobs of a sector. Its caller counts that as a failure.")
public final class CancelCommand extends SteeringCommand {
    /** How Lotus and Curio name a sector's files. */
    private static final Pattern SECTOR_NAME = Pattern.compile("s-[ft]0(\\d{1,18})-(\\d{1,18})");

    @Parameters(
            paramLabel = "JOB",
            arity = "0..1",
            description = "An id as cuzk4j jobs shows it, or a sector's name such as s-t01234-56.")
    private @Nullable String job;

    @Mixin
    private SectorOptions chosen;

    @Override
    void run(DaemonClient daemon) {
        Long miner = chosen.miner;
        Long sector = chosen.sector;
        if (job != null && miner == null && sector == null) {
            report(cancelNamed(daemon, job), "is named '" + job + "'");
        } else if (job == null && miner != null && sector != null) {
            report(
                    daemon.cancelSector(miner, sector),
                    "proves sector %s of f0%s".formatted(Long.toUnsignedString(sector), Long.toUnsignedString(miner)));
        } else {
            throw wrongUsage("name either a job, or both --miner and --sector");
        }
    }

    private static List<String> cancelNamed(DaemonClient daemon, String name) {
        List<String> cancelled = daemon.cancelJobs(name);
        Matcher sector = SECTOR_NAME.matcher(name);
        return cancelled.isEmpty() && sector.matches()
                ? daemon.cancelSector(Long.parseLong(sector.group(1)), Long.parseLong(sector.group(2)))
                : cancelled;
    }

    private void report(List<String> cancelled, String sought) {
        if (cancelled.isEmpty()) {
            throw new CommandFailure("no unfinished job " + sought + "; cuzk4j jobs lists them");
        }
        cancelled.forEach(id -> out().println("cancelled " + Text.oneLine(id)));
    }
}
