package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import cuzk4j.command.options.ConfigOptions;
import cuzk4j.command.options.PackagedService;
import cuzk4j.command.options.RemoteOptions;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.CommandPart;
import cuzk4j.protocol.Address;
import cuzk4j.server.config.Config;
import cuzk4j.server.config.ConfigException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** The daemons at {@code --addr}, or else the packaged service's, or else the one at the configuration's {@code daemon.listen}. */
final class TargetOptions extends CommandPart {

    @Mixin
    private RemoteOptions remote;

    @Mixin
    private ConfigOptions config;

    DaemonClient connectToOne() throws IOException {
        Optional<Address> given = remote.address();
        return remote.connect(given.isPresent() ? given.get() : configuredAddress());
    }

    List<Address> addresses() throws IOException {
        return remote.addresses().isEmpty() ? List.of(configuredAddress()) : remote.addresses();
    }

    RemoteOptions remote() {
        return remote;
    }

    private Address configuredAddress() throws IOException {
        try {
            Optional<Address> service =
                    config.isDefault() ? PackagedService.HERE.address(Config.DEFAULT_FILE) : Optional.empty();
            if (service.isPresent()) {
                return service.get();
            }
            Config loaded = config.load();
            loaded.missingFile()
                    .ifPresent(file ->
                            err().println("warning: " + file + " does not exist, so the default address is used"));
            return loaded.listen();
        } catch (ConfigException e) {
            throw new CommandFailure(
                    e.getMessage() + "\nThe daemon was not called. Correct the configuration, or give --addr.", e);
        }
    }
}
