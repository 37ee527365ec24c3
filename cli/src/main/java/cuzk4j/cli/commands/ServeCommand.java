package cuzk4j.cli.commands;

import cuzk4j.command.options.ConfigOptions;
import cuzk4j.command.options.KeyFormOptions;
import cuzk4j.command.options.ParameterOptions;
import cuzk4j.command.session.BackendKind;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.engine.Engine;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.math.ffi.Processor;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import cuzk4j.server.log.Logging;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Run the daemon. Started as cuzk or cuzk-daemon, the program does this.")
public final class ServeCommand extends Subcommand {
    @Mixin
    private ConfigOptions configOptions;

    @Option(
            names = {"-l", "--listen"},
            paramLabel = "ADDR",
            description = "HOST:PORT or unix:///PATH (default: daemon.listen).")
    private @Nullable String listen;

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            description = "Default: logging.level. RUST_LOG overrides both.")
    private @Nullable String logLevel;

    @Mixin
    private ParameterOptions parameters;

    @Mixin
    private KeyFormOptions keyForm;

    @Option(
            names = "--backend",
            paramLabel = "cuda|cpu",
            description = "Default: cuda, with no fallback, since a slow daemon misses deadlines.")
    private BackendKind backend = BackendKind.CUDA;

    @Override
    protected void run() throws IOException {
        Map<String, String> flags = new HashMap<>();
        Optional.ofNullable(listen).ifPresent(address -> flags.put("daemon.listen", address));
        Optional.ofNullable(logLevel).ifPresent(level -> flags.put("logging.level", level));
        Config config = configOptions.load(Map.of(), keyForm.addedTo(flags));
        Processor.require();
        Logging.configure(config);
        ParameterStore store = parameters.store(config);
        if (Daemon.serve(config, () -> new Engine(config.engine(), backend.cards(config), store)) != 0) {
            throw new CommandFailure("the daemon stopped after the error above");
        }
    }
}
