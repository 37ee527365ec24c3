package cuzk4j.cli.commands;

import cuzk4j.command.options.RequestOptions;
import cuzk4j.command.terminal.Progress;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.math.Workers;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Check a request's vanilla proofs.")
public final class CheckCommand extends Subcommand {
    @Parameters(paramLabel = "REQUEST", description = "A request, a c1.json or a vanilla file.")
    private Path request;

    @Mixin
    private RequestOptions requestOptions;

    @Override
    protected void run() throws IOException {
        try (Progress _ = Progress.start(err(), "checking the vanilla proofs")) {
            requestOptions.decode(request).check(Workers.common());
        }
        out().println("valid");
    }
}
