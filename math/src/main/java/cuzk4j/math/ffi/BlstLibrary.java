package cuzk4j.math.ffi;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads blst's shared library out of the jar that carries it. */
final class BlstLibrary {
    private static final int CLOSE_ON_EXEC = 1;

    private BlstLibrary() {}

    static SymbolLookup load() {
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch");
        String resource = "/supranational/blst/%s/%s/%s"
                .formatted(system.split(" ", -1)[0], processor, System.mapLibraryName("blst"));
        try (InputStream library = BlstLibrary.class.getResourceAsStream(resource)) {
            if (library == null) {
                throw new UnsatisfiedLinkError("There is no build of blst for " + system + " on " + processor);
            }
            if (!system.equals("Linux")) {
                return loadThrough(temporaryFile(), library);
            }
            Processor.require();
            return loadThrough(memoryFile(), library);
        } catch (IOException | IllegalArgumentException e) {
            throw new LinkageError("Cannot load blst, which needs /proc and libstdc++: " + e.getMessage(), e);
        }
    }

    private static SymbolLookup loadThrough(Path file, InputStream library) throws IOException {
        Files.write(file, library.readAllBytes());
        return SymbolLookup.libraryLookup(file.toString(), Arena.global());
    }

    /** A file without a name, so that no directory has to be writable or executable. */
    private static Path memoryFile() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return Path.of("/proc/self/fd/"
                    + Libc.callInt("memfd_create", arena.allocateFrom("blst").address(), CLOSE_ON_EXEC));
        }
    }

    private static Path temporaryFile() throws IOException {
        Path file = Files.createTempFile("blst", null);
        file.toFile().deleteOnExit();
        return file;
    }
}
