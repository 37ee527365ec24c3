package cuzk4j.cli.steer;

import com.google.protobuf.Message;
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

    final void printJson(Message message) throws IOException {
        out().println(AnswerJson.of(message));
    }

    @Override
    protected final void run() throws IOException {
        checkUsage();
        try (DaemonClient daemon = target.connectToOne()) {
            run(daemon);
        }
    }
}
