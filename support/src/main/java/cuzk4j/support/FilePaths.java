package cuzk4j.support;

import java.nio.file.Path;
import java.util.Objects;

public final class FilePaths {
    private FilePaths() {}

    /** The directory that holds a file, even if the file is given by its bare name. */
    public static Path directoryOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }
}
