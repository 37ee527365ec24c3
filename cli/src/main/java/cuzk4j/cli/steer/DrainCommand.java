package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import cuzk4j.command.terminal.Progress;
import picocli.CommandLine.Command;

@Command(
        name = "drain",
        description = "Leave a balancer's rotation, and wait for the unfinished jobs. Resume or a restart undoes it.")
public final class DrainCommand extends SteeringCommand {
    @Override
    void run(DaemonClient daemon) {
        try (Progress _ = Progress.start(err(), "draining")) {
            daemon.drain();
        }
        out().println("the daemon is drained; restart it, or run cuzk4j resume");
        int late = daemon.jobs().getUnfinishedCount();
        if (late > 0) {
            err().println("note: jobs that came too late or wait for a file, and that a restart would fail once: "
                    + late);
        }
    }
}
