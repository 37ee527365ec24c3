package cuzk4j.cli.steer;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "pause", description = "Let sealing wait until resume, or a restart. PoSt goes on.")
public final class PauseCommand extends FleetCommand {
    @Option(names = "--release", description = "Also give back the cards' memory, but for WinningPoSt's.")
    private boolean release;

    @Override
    void steer() throws IOException {
        printEach(
                "pausing",
                daemon -> (daemon.pause(release) ? "sealing was paused already" : "sealing is paused")
                        + (release ? ", and the cards' memory is given back" : "")
                        + "; PoSt goes on");
        err().println(
                        "note: if waiting calls fill Curio's Cuzk.MaxPending, a sealing attempt is refused every 8 s to let its PoSts in");
    }
}
