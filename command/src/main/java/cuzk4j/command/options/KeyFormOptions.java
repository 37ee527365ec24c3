package cuzk4j.command.options;

import java.util.Map;
import picocli.CommandLine.Option;

/** Whether a daemon in this process may prove with prepared keys. */
public final class KeyFormOptions {
    @Option(names = "--plain-key", description = "Never use a prepared key, from a file or from a seed.")
    private boolean plain;

    /** The configuration keys that the option fixes. */
    public Map<String, String> settings() {
        return plain ? Map.of("srs.use_prepared", "false") : Map.of();
    }
}
