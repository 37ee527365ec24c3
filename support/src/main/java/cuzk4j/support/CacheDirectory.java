package cuzk4j.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where we keep what can be made again: {@code $XDG_CACHE_HOME/cuzk4j}, or else {@code ~/.cache/cuzk4j}. As the XDG
 * specification asks, an empty or relative variable counts as unset.
 */
public final class CacheDirectory {
    private CacheDirectory() {}

    /** A directory in the cache, made if need be; empty for a user who has no writable cache. */
    public static Optional<Path> writable(String name) {
        return locate(name).filter(CacheDirectory::makeWritable);
    }

    /** Where that directory is or would be, for reading. Makes nothing. */
    public static Optional<Path> locate(String name) {
        return locate(name, System::getenv);
    }

    static Optional<Path> locate(String name, Function<String, @Nullable String> environment) {
        return absolute(environment.apply("XDG_CACHE_HOME"))
                .or(() -> absolute(environment.apply("HOME"))
                        .filter(Files::isDirectory)
                        .map(home -> home.resolve(".cache")))
                .map(cache -> cache.resolve("cuzk4j").resolve(name));
    }

    private static Optional<Path> absolute(@Nullable String path) {
        return Optional.ofNullable(path).map(Path::of).filter(Path::isAbsolute);
    }

    private static boolean makeWritable(Path directory) {
        try {
            return Files.isWritable(Files.createDirectories(directory));
        } catch (IOException _) {
            return false;
        }
    }
}
