package cuzk4j.cli.bridge;

import cuzk4j.bridges.damocles.ExternalProcessor;
import cuzk4j.bridges.damocles.ProcessorStage;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.server.log.StandardError;
import cuzk4j.support.TimeSource;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "processor",
        description = "Prove for damocles-worker, which runs this and talks to it on standard input and output.")
public final class ProcessorCommand extends Subcommand {
    @Parameters(paramLabel = "c2|snap_prove", description = "The stage: sealing's last step, or a SnapDeals update.")
    private ProcessorStage stage;

    @Mixin
    private BridgeOptions options;

    @Override
    protected void run() throws IOException, InterruptedException {
        try (DaemonLink daemon = options.link();
                StandardError log = StandardError.detach()) {
            // Standard output is the protocol's, whatever a library may print.
            OutputStream answers = new FileOutputStream(FileDescriptor.out);
            System.setOut(System.err);
            ExternalProcessor.announce(stage, answers);
            options.startLog();
            new ExternalProcessor(stage, daemon, answers, TimeSource.SYSTEM)
                    .run(new FileInputStream(FileDescriptor.in));
            log.flush();
        }
    }
}
