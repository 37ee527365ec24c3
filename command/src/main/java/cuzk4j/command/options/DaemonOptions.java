package cuzk4j.command.options;

import cuzk4j.command.session.BackendKind;
import cuzk4j.command.session.Session;
import cuzk4j.command.terminal.CommandPart;
import cuzk4j.engine.host.HostLimits;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.server.config.Config;
import cuzk4j.server.log.Logging;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The daemon that a command sends its jobs to: a running one, or else one that it starts in its own process. */
public final class DaemonOptions extends CommandPart {
    private static final List<String> ONLY_EMBEDDED =
            List.of("--backend", "--unblinded", "--plain-key", "--set", "--cap", "--batch");

    @Mixin
    private RemoteOptions remote;

    @Mixin
    private ParameterOptions parameters;

    @Mixin
    private ConfigOptions config;

    @Mixin
    private KeyFormOptions keyForm;

    @Option(names = "--backend", paramLabel = "cuda|cpu", description = "Default: a card if there is one.")
    private @Nullable BackendKind backend;

    @Option(names = "--unblinded", description = "Prove with r = s = 0: deterministic, and not zero-knowledge.")
    private boolean unblinded;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "Of the daemon in this process (default: warn).")
    private String logLevel = "warn";

    public boolean isRemote() {
        return remote.address().isPresent();
    }

    /** With these keys fixed, as it would be on a host with these limits. */
    public Config config(Map<String, String> fixed, HostLimits host) {
        return config.load(Map.of(), keyForm.addedTo(fixed), host);
    }

    public ParameterStore store() {
        return parameters.store(config(Map.of(), HostLimits.detect()));
    }

    public BackendKind backendOr(BackendKind otherwise) {
        return backend == null ? otherwise : backend;
    }

    /** Connects, or starts a daemon with these configuration keys fixed. */
    public Session open(Map<String, String> settings) throws IOException {

        if (isRemote()) {
            for (String option : ONLY_EMBEDDED) {
                require(!isGiven(option), option + " cannot change a running daemon: leave it out, or --addr");
            }
            return Session.remote(remote.connect(remote.address().orElseThrow()), err());
        }
        Map<String, String> defaults = new HashMap<>(Session.embeddedSettings());
        defaults.put("logging.level", logLevel);
        Config loaded = config.load(defaults, keyForm.addedTo(settings));
        Logging.configure(loaded);
        loaded.warnings().forEach(warning -> err().println("warning: " + warning));
        ParameterStore store = parameters.store(loaded);
        backend = BackendKind.choose(backend, err());
        return Session.embedded(loaded, backend, store, unblinded, err());
    }
}
