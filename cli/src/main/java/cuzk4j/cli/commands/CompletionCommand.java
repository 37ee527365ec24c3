package cuzk4j.cli.commands;

import cuzk4j.cli.terminal.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
public final class CompletionCommand extends Subcommand {
    @Override
    protected void run() {
        out().print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    }
}
