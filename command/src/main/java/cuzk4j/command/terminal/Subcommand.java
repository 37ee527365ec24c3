package cuzk4j.command.terminal;

import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** A command. It fails by throwing. */
public abstract class Subcommand extends CommandPart implements Callable<Integer> {

    protected abstract void run() throws Exception;

    @Override
    public final Integer call() throws Exception {
        run();
        if (out().checkError()) {
            throw new CommandFailure("cannot write to standard output");
        }
        return 0;
    }

    /** Does work that may be long, and cannot say how far it has come. */
    protected final <T> T showing(String title, Supplier<T> work) {
        try (Progress _ = Progress.start(err(), title)) {
            return work.get();
        }
    }
}
