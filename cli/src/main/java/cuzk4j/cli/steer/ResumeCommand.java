package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import cuzk4j.protocol.Address;
import picocli.CommandLine.Command;

@Command(name = "resume", description = "Go on with sealing after a pause or a drain.")
public final class ResumeCommand extends SteeringCommand {
    @Override
    void run(DaemonClient daemon, Address address) {
        out().println(daemon.resume() ? "sealing goes on" : "sealing was not paused");
    }
}
