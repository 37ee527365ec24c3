package cuzk4j.cli.steer;

import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "drain",
        description = "Leave a balancer's rotation, and wait for the unfinished jobs. Resume or a restart undoes it.")
public final class DrainCommand extends FleetCommand {
    @Override
    void steer() throws IOException {
        printEach("draining", daemon -> {
            daemon.drain();
            int late = daemon.jobs().getUnfinishedCount();
            if (late > 0) {
                print(
                        err(),
                        daemon.address(),
                        "note: jobs that came too late or wait for a file, and that a restart would fail once: "
                                + late);
            }
            return "the daemon is drained; restart it, or run cuzk4j resume";
        });
    }
}
