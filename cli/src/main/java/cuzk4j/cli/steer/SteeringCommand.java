package cuzk4j.cli.steer;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.options.ConfigOptions;
import cuzk4j.command.options.PackagedService;
import cuzk4j.command.options.RemoteOptions;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.protocol.Address;
import cuzk4j.server.config.Config;
import cuzk4j.server.config.ConfigException;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Mixin;

/** A command for the daemon at {@code --addr}, or else for the packaged service's, or else at the configuration's {@code daemon.listen}. */
abstract class SteeringCommand extends Subcommand {
    @Mixin
    private RemoteOptions remote;

    @Mixin
    private ConfigOptions config;

    /** Comes before the daemon is sought. */
    void checkUsage() {}

    abstract void run(DaemonClient daemon) throws IOException;

    @Override
    protected final void run() throws IOException {
        checkUsage();
        Optional<Address> given = remote.address();
        Address address = given.isPresent() ? given.get() : configuredAddress();
        try (DaemonClient daemon = remote.connect(address)) {
            run(daemon);
        }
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

    /** With the fields that are zero or empty, so that a script finds every key. */
    final void printJson(Message message) throws InvalidProtocolBufferException {
        out().println(JsonFormat.printer()
                .preservingProtoFieldNames()
                .alwaysPrintFieldsWithNoPresence()
                .print(message));
    }
}
