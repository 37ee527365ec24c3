package cuzk4j.command.files;

import cuzk4j.command.terminal.CommandFailure;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that a command writes when its work is done. */
public final class OutputFiles {
    private OutputFiles() {}

    /** Call this first, so that a mistyped path does not cost the work. */
    public static void requireWritable(Path file) {
        Path directory = file.toAbsolutePath().resolveSibling("").normalize();
        if (Files.isDirectory(file)) {
            throw new CommandFailure("cannot write " + file + ": it is a directory");
        }
        if (!Files.isDirectory(directory)) {
            throw new CommandFailure("cannot write " + file + ": there is no directory " + directory);
        }
        if (!Files.isWritable(Files.exists(file) ? file : directory)) {
            throw new CommandFailure("cannot write " + file + ": permission denied");
        }
    }
}
