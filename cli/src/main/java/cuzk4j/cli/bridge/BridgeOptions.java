package cuzk4j.cli.bridge;

import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.command.options.RemoteOptions;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.NativeTransport;
import cuzk4j.server.config.LogFilter;
import cuzk4j.server.log.Logging;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The daemon behind a bridge, and the bridge's log. */
final class BridgeOptions {
    @Spec
    private CommandSpec command;

    @Mixin
    private RemoteOptions remote;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "Default: info. RUST_LOG overrides it.")
    private String logLevel = "info";

    /** Refuses wrong options and an unfit host at once, since a bridge that has started waits out everything. It does not call. */
    DaemonLink link() {
        Address address = remote.address()
                .orElseThrow(() -> new ParameterException(command.commandLine(), "--addr must name the daemon"));
        try {
            LogFilter.parse(logLevel);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), "--log-level: " + e.getMessage(), e);
        }
        if (Stream.of("--tls-ca", "--tls-cert", "--tls-key")
                .anyMatch(command.commandLine().getParseResult()::hasMatchedOption)) {
            checkTls(address);
        }
        NativeTransport.require();
        return new DaemonLink(address, remote::connect);
    }

    void startLog() {
        Logging.configure(logLevel);
    }

    private void checkTls(Address address) {
        try {
            remote.connect(address).close();
        } catch (UncheckedIOException e) {
            if (!(e.getCause() instanceof UnknownHostException)) {
                throw e;
            }
        }
    }
}
