package cuzk4j.command.options;

import cuzk4j.engine.host.HostLimits;
import cuzk4j.server.config.Config;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The configuration file, and keys that override it. */
public final class ConfigOptions {
    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "The configuration (default: /data/zk/cuzk.toml, if it exists).")
    private @Nullable Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Override a key of the configuration, as in --set gpus.devices=[0,1].")
    private Map<String, String> settings = Map.of();

    /** Later ones win: the file, the command's defaults, {@code --set}, and what the command fixes. */
    public Config load(Map<String, String> defaults, Map<String, String> fixed) {
        return load(defaults, fixed, HostLimits.detect());
    }

    /** As it would be on a host with these limits. */
    public Config load(Map<String, String> defaults, Map<String, String> fixed, HostLimits host) {
        Map<String, String> overrides = new LinkedHashMap<>(defaults);
        settings.forEach((key, value) -> overrides.put(key.strip(), value.strip()));
        overrides.putAll(fixed);
        return Config.load(file, overrides, host);
    }

    /** Whether neither a file nor a key was given. */
    public boolean isDefault() {
        return file == null && settings.isEmpty();
    }

    public Config load() {
        return load(Map.of(), Map.of());
    }

    /** Prints the warnings, which may explain why a key has no effect. */
    public Config load(PrintWriter err) {
        Config config = load();
        config.warnings().forEach(warning -> err.println("warning: " + warning));
        return config;
    }
}
