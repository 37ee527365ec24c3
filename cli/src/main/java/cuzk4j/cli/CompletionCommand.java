package cuzk4j.cli;

import cuzk4j.cli.wiring.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
final class CompletionCommand extends Subcommand {
    @Override
    protected void run() {
        out().print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    }
}
