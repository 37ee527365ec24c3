package cuzk4j.cli;

import cuzk4j.bench.BenchCommand;
import cuzk4j.cli.bridge.LotusWorkerCommand;
import cuzk4j.cli.bridge.ProcessorCommand;
import cuzk4j.cli.commands.CheckCommand;
import cuzk4j.cli.commands.CircuitCommand;
import cuzk4j.cli.commands.CompletionCommand;
import cuzk4j.cli.commands.DemoCommand;
import cuzk4j.cli.commands.HaproxyConfigCommand;
import cuzk4j.cli.commands.ManPageCommand;
import cuzk4j.cli.commands.ProveCommand;
import cuzk4j.cli.commands.Range;
import cuzk4j.cli.commands.SampleCommand;
import cuzk4j.cli.commands.ServeCommand;
import cuzk4j.cli.commands.SetupCommand;
import cuzk4j.cli.commands.VerifyCommand;
import cuzk4j.cli.commands.Version;
import cuzk4j.cli.commands.WitnessCommand;
import cuzk4j.cli.doctor.DoctorCommand;
import cuzk4j.cli.prepare.PrepareCommand;
import cuzk4j.cli.steer.CancelCommand;
import cuzk4j.cli.steer.DrainCommand;
import cuzk4j.cli.steer.EnableCommand;
import cuzk4j.cli.steer.EvictCommand;
import cuzk4j.cli.steer.JobsCommand;
import cuzk4j.cli.steer.PauseCommand;
import cuzk4j.cli.steer.PreloadCommand;
import cuzk4j.cli.steer.ReloadCommand;
import cuzk4j.cli.steer.ResumeCommand;
import cuzk4j.cli.steer.StatusCommand;
import cuzk4j.command.options.Converters;
import cuzk4j.command.terminal.FailureText;
import cuzk4j.fetch.FetchParamsCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, runs one command, and turns its outcome into the exit status. */
@Command(
        name = "cuzk4j",
        description = "A Groth16 proving daemon for Filecoin storage providers. To see it work, run: cuzk4j demo",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        subcommands = {
            DemoCommand.class,
            ServeCommand.class,
            StatusCommand.class,
            JobsCommand.class,
            CancelCommand.class,
            PauseCommand.class,
            DrainCommand.class,
            ResumeCommand.class,
            PreloadCommand.class,
            EvictCommand.class,
            EnableCommand.class,
            ReloadCommand.class,
            DoctorCommand.class,
            FetchParamsCommand.class,
            PrepareCommand.class,
            HaproxyConfigCommand.class,
            LotusWorkerCommand.class,
            ProcessorCommand.class,
            ProveCommand.class,
            VerifyCommand.class,
            CheckCommand.class,
            BenchCommand.class,
            SampleCommand.class,
            SetupCommand.class,
            CircuitCommand.class,
            WitnessCommand.class,
            CompletionCommand.class,
            ManPageCommand.class
        })
public final class Main {
    /** damocles gives a processor 5 s to start, and reading every command's options would double the time it takes. */
    @Command(
            name = "cuzk4j",
            scope = ScopeType.INHERIT,
            mixinStandardHelpOptions = true,
            versionProvider = Version.class,
            sortOptions = false,
            abbreviateSynopsis = true,
            usageHelpWidth = 100,
            subcommands = ProcessorCommand.class)
    private static final class ProcessorAlone {}

    private Main() {}

    public static void main(String[] arguments) {
        takeName(System.getProperty("cuzk4j.name", "cuzk4j"));
        System.exit(run(writer(FileDescriptor.out), writer(FileDescriptor.err), arguments));
    }

    /** Returns 0, or 1 for a failure, or 2 for wrong usage. */
    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        boolean processor = arguments.length > 0 && arguments[0].equals("processor");
        CommandLine commands = new CommandLine(processor ? new ProcessorAlone() : new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((wrong, _) -> complain(wrong))
                .setExecutionExceptionHandler((failure, _, _) -> fail(failure, err));
        commands.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, new CommandList());
        Converters.register(commands);
        commands.registerConverter(Range.class, new Converters.Parsing<>(Range::parse));
        try {
            return commands.execute(arguments);
        } catch (LinkageError missingLibrary) {
            return fail(missingLibrary, err);
        } finally {
            out.flush();
        }
    }

    private static int complain(ParameterException wrong) {
        CommandLine command = wrong.getCommandLine();
        PrintWriter err = command.getErr();
        if (command.getParent() == null
                && command.getParseResult().originalArgs().isEmpty()) {
            command.usage(err);
        } else {
            err.println("cuzk4j: " + wrong.getMessage());
            UnmatchedArgumentException.printSuggestions(wrong, err);
            err.println("See: " + command.getCommandSpec().qualifiedName() + " --help");
        }
        return ExitCode.USAGE;
    }

    private static int fail(Throwable failure, PrintWriter err) {
        err.println("cuzk4j: " + FailureText.describe(failure));
        return ExitCode.SOFTWARE;
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
    }

    /** The launcher sets the first argument, but pgrep and top look at the kernel's name, which is "java". */
    private static void takeName(String name) {
        try {
            Files.writeString(Path.of("/proc/self/comm"), name);
        } catch (IOException _) {
            // Only the name is lost.
        }
    }
}
