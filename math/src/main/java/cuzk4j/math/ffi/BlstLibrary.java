package cuzk4j.math.ffi;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads blst's shared library out of the jar that carries it. */
final class BlstLibrary {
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
                return SymbolLookup.libraryLookup(temporaryFile(library).toString(), Arena.global());
            }
            Processor.require();
            return SymbolLookup.libraryLookup(MemoryFile.of("blst", library).toString(), Arena.global());
        } catch (IOException | IllegalArgumentException e) {
            throw new LinkageError("Cannot load blst, which needs /proc and libstdc++: " + e.getMessage(), e);
        }
    }

    private static Path temporaryFile(InputStream library) throws IOException {
        Path file = Files.createTempFile("blst", null);
        file.toFile().deleteOnExit();
        return Files.write(file, library.readAllBytes());
    }
}
