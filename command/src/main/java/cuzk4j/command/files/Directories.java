package cuzk4j.command.files;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.FailureText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where commands put files that the user did not place. */
public final class Directories {
    private static final Supplier<Path> SCRATCH = Suppliers.memoize(Directories::makeScratch);

    private Directories() {}

    /** A directory that only this user can enter, and that goes when the process ends. */
    public static Path scratch() {
        return SCRATCH.get();
    }

    private static Path makeScratch() {
        try {
            Path directory = Files.createTempDirectory("cuzk4j-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(directory), "scratch"));
            return directory;
        } catch (IOException e) {
            throw new CommandFailure(
                    "cannot make a temporary directory (TMPDIR chooses where): " + FailureText.describe(e), e);
        }
    }

    private static void delete(Path directory) {
        try {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
