package cuzk4j.server.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a configuration comes from, kept so that it can be read again.
 *
 * @param file null if no file is to be read
 * @param named whether the operator chose the file, and so expects it to exist
 */
record ConfigSource(@Nullable Path file, boolean named, boolean exists, Map<String, String> overrides) {
    ConfigSource {
        overrides = Collections.unmodifiableMap(new LinkedHashMap<>(overrides));
    }

    /** @param named null for the default file */
    static ConfigSource find(@Nullable Path named, Map<String, String> overrides) {
        return named == null
                ? new ConfigSource(Config.DEFAULT_FILE, false, Files.exists(Config.DEFAULT_FILE), overrides)
                : new ConfigSource(named, true, !Files.notExists(named), overrides);
    }

    static ConfigSource withoutFile(Map<String, String> overrides) {
        return new ConfigSource(null, false, false, overrides);
    }

    /** A file that has gone is an error, since the defaults would drop the allow-list with all else. */
    ConfigSource findAgain() {
        if (file == null) {
            return this;
        }
        ConfigSource again = find(named ? file : null, overrides);
        if (exists && !again.exists) {
            throw new ConfigException(file + " does not exist");
        }
        return again;
    }

    Optional<Path> existingFile() {
        return Optional.ofNullable(file).filter(_ -> exists);
    }

    Optional<Path> missingFile() {
        return Optional.ofNullable(file).filter(_ -> named && !exists);
    }

    Settings read() {
        Settings settings = new Settings();
        existingFile().ifPresent(settings::readFile);
        missingFile().ifPresent(missing -> settings.warn(missing + " does not exist, so the defaults are used"));
        overrides.forEach(settings::override);
        return settings;
    }
}
