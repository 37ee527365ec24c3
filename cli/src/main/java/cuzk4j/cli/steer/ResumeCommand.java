package cuzk4j.cli.steer;

import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "resume", description = "Go on with sealing after a pause or a drain.")
public final class ResumeCommand extends FleetCommand {
    @Override
    void steer() throws IOException {
        printEach("resuming", daemon -> daemon.resume() ? "sealing goes on" : "sealing was not paused");
    }
}
