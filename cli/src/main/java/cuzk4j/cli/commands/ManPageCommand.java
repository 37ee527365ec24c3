package cuzk4j.cli.commands;

import cuzk4j.command.terminal.Subcommand;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the man page from the commands' own descriptions, so that it cannot fall behind them. */
@Command(name = "man-page", hidden = true, description = "Print the man page.")
public final class ManPageCommand extends Subcommand {
    private static final String CLOSING_SECTIONS = """
            .SH ENVIRONMENT
            .TP
            .B FIL_PROOFS_PARAMETER_CACHE
            A directory of parameter files, searched after the configured one.
            .TP
            .B CUDA_VISIBLE_DEVICES
            The cards that the driver shows.
            .TP
            .B RUST_LOG
            The log level, as in cuzk.
            .TP
            .B IPFS_GATEWAY
            Where fetch\\-params downloads from.
            .TP
            .B https_proxy, http_proxy, all_proxy, no_proxy
            The proxy of fetch\\-params, as for curl.
            .TP
            .B MINER_API_INFO
            The miner that lotus\\-worker serves, as for Lotus.
            .TP
            .B CUZK4J_JAVA_OPTS
            More options for the JVM, such as \\-Xmx8g.
            .SH SIGNALS
            SIGHUP makes the daemon reload its configuration. SIGTERM and SIGINT stop it, after its running jobs.
            .SH EXIT STATUS
            0 for success, 1 for a failure, 2 for wrong usage.
            """;

    @Override
    protected void run() {
        PrintWriter out = out();
        CommandSpec root = spec.root();
        out.println(".TH CUZK4J 1 \"\" \"" + root.version()[0] + "\"");
        out.println(".SH NAME\ncuzk4j \\- a Groth16 proving daemon for Filecoin storage providers");
        out.println(".SH SYNOPSIS\n.B cuzk4j\n.I COMMAND\n[options]\n.br\n.B cuzk\n[options of serve]");
        out.println(".SH DESCRIPTION\n" + text(root.usageMessage().description()));
        out.println(".SH COMMANDS");
        describeSubcommands(root, out);
        out.print(CLOSING_SECTIONS);
    }

    private static void describeSubcommands(CommandSpec parent, PrintWriter out) {
        for (CommandLine subcommand : parent.subcommands().values()) {
            CommandSpec command = subcommand.getCommandSpec();
            if (!command.usageMessage().hidden()) {
                describe(command, out);
                describeSubcommands(command, out);
            }
        }
    }

    private static void describe(CommandSpec command, PrintWriter out) {
        out.println(".SS " + escape(command.qualifiedName()));
        out.println(text(command.usageMessage().description()));
        for (List<? extends ArgSpec> group : List.of(command.positionalParameters(), command.options())) {
            group.stream()
                    .filter(argument ->
                            !(argument instanceof OptionSpec option && (option.usageHelp() || option.versionHelp())))
                    .forEach(argument ->
                            out.println(".TP\n.B " + escape(label(argument)) + "\n" + text(argument.description())));
        }
    }

    private static String label(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            return String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
        }
        return argument.paramLabel();
    }

    private static String text(String[] lines) {
        return escape(String.join(" ", lines));
    }

    private static String escape(String text) {
        return "\\&" + text.replace("\\", "\\e").replace("-", "\\-");
    }
}
