package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import picocli.CommandLine.Command;

@Command(name = "resume", description = "Go on with sealing after a pause or a drain.")
public final class ResumeCommand extends SteeringCommand {
    @Override
    void run(DaemonClient daemon) {
        out().println(daemon.resume() ? "sealing goes on" : "sealing was not paused");
    }
}
