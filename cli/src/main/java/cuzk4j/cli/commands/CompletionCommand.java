package cuzk4j.cli.commands;

import cuzk4j.command.terminal.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
public final class CompletionCommand extends Subcommand {
    @Parameters(paramLabel = "SHELL", arity = "0..1", description = "bash or zsh, which get the same script.")
    private String shell = "bash";

    @Override
    protected void run() {
        require(shell.equals("bash") || shell.equals("zsh"), "there is a script only for bash and zsh");
        out().print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    }
}
