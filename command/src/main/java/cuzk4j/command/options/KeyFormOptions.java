package cuzk4j.command.options;

import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** Whether a daemon in this process may prove with prepared keys. */
public final class KeyFormOptions {
    @Option(names = "--plain-key", description = "Never use a prepared key, from a file or from a seed.")
    private boolean plain;

    /** These configuration keys, and the one that the option fixes. */
    public Map<String, String> addedTo(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        if (plain) {
            all.put("srs.use_prepared", "false");
        }
        return all;
    }
}
