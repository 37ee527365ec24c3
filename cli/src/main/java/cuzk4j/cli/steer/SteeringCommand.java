package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import cuzk4j.command.terminal.Subcommand;
import java.io.IOException;
import picocli.CommandLine.Mixin;

/** A command for one daemon. */
abstract class SteeringCommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    /** Comes before the daemon is sought. */
    void checkUsage() {}

    abstract void run(DaemonClient daemon) throws IOException;

    @Override
    protected final void run() throws IOException {
        checkUsage();
        try (DaemonClient daemon = target.connectToOne()) {
            run(daemon);
        }
    }
}
