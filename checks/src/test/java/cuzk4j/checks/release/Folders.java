package cuzk4j.checks.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Carries stored files between a working directory and a release's fixtures. */
final class Folders {
    private Folders() {}

    /** Copies the files under {@code from} whose names end with {@code suffix}, to the same places under {@code to}. */
    static void copy(Path from, Path to, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> file.toString().endsWith(suffix))
                    .toList()) {
                Path target = to.resolve(from.relativize(file));
                Files.createDirectories(target.getParent());
                Files.copy(file, target);
            }
        }
    }
}
