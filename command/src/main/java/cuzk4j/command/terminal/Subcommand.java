package cuzk4j.command.terminal;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command. Its results go to {@link #out}, and all else to {@link #err}. It fails by throwing. */
public abstract class Subcommand implements Callable<Integer> {
    @Spec
    protected CommandSpec spec;

    protected abstract void run() throws Exception;

    @Override
    public final Integer call() throws Exception {
        run();
        if (out().checkError()) {
            throw new CommandFailure("cannot write to standard output");
        }
        return 0;
    }

    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    /** Ends the command with status 2 unless the condition holds. */
    protected final void require(boolean condition, String complaint) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), complaint);
        }
    }

    /** Does work that may be long, and cannot say how far it has come. */
    protected final <T> T showing(String title, Supplier<T> work) {
        try (Progress _ = Progress.start(err(), title)) {
            return work.get();
        }
    }
}
