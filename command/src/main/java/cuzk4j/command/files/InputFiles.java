package cuzk4j.command.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that a command reads whole. They may be pipes, and {@code -} is standard input. */
final class InputFiles {
    private InputFiles() {}

    /** The file should be {@code what}, such as "a request". One that is empty or too large is refused. */
    static byte[] read(Path name, String what, int mostBytes) throws IOException {
        Path file = name.toString().equals("-") && Files.notExists(name) ? Path.of("/dev/stdin") : name;
        if (Files.isDirectory(file)) {
            throw new IOException(name + " is a directory, not " + what);
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = Files.size(file) > mostBytes ? null : in.readNBytes(mostBytes + 1);
            if (content == null || content.length > mostBytes) {
                throw new IOException("%s is not %s: it has more than %d MiB".formatted(name, what, mostBytes >> 20));
            }
            if (content.length == 0) {
                throw new IOException(name + " is empty");
            }
            return content;
        }
    }
}
