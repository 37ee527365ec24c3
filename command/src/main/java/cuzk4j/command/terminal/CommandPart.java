package cuzk4j.command.terminal;

import java.io.PrintWriter;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command, or a group of its options. Results go to {@link #out}, and all else to {@link #err}. */
public abstract class CommandPart {
    @Spec
    protected CommandSpec spec;

    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** Whether the user typed this option of the command. */
    protected final boolean isGiven(String option) {
        return spec.commandLine().getParseResult().hasMatchedOption(option);
    }

    /** Throwing this ends the command with status 2. */
    protected final ParameterException wrongUsage(String complaint) {
        return new ParameterException(spec.commandLine(), complaint);
    }

    protected final void require(boolean condition, String complaint) {
        if (!condition) {
            throw wrongUsage(complaint);
        }
    }

    /** Reads a value that has no converter. A refusal is wrong usage, and is shown behind {@code prefix}. */
    protected final <T> T parsed(String prefix, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw wrongUsage(prefix + e.getMessage());
        }
    }
}
