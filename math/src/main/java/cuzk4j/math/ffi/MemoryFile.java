package cuzk4j.math.ffi;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file without a name, from which a native library loads although no directory is writable or executable. */
public final class MemoryFile {
    private static final int CLOSE_ON_EXEC = 1;

    private MemoryFile() {}

    /** The path is good until the process ends. */
    public static Path of(String label, InputStream content) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor =
                    Libc.callInt("memfd_create", arena.allocateFrom(label).address(), CLOSE_ON_EXEC);
            return Files.write(Path.of("/proc/self/fd/" + descriptor), content.readAllBytes());
        }
    }
}
