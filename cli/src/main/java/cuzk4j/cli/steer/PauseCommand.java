package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "pause", description = "Let sealing wait until resume, or a restart. PoSt goes on.")
public final class PauseCommand extends SteeringCommand {
    @Option(names = "--release", description = "Also give back the cards' memory, but for WinningPoSt's.")
    private boolean release;

    @Override
    void run(DaemonClient daemon) {
        boolean already = showing("pausing", () -> daemon.pause(release));
        out().println((already ? "sealing was paused already" : "sealing is paused")
                + (release ? ", and the cards' memory is given back" : "")
                + "; PoSt goes on");
        err().println(
                        "note: if waiting calls fill Curio's Cuzk.MaxPending, sealing attempts are refused to let its PoSts in");
    }
}
