package cuzk4j.cli.bridge;

import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.command.options.RemoteOptions;
import cuzk4j.command.terminal.CommandPart;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.NativeTransport;
import cuzk4j.protocol.TlsFiles;
import cuzk4j.server.config.LogFilter;
import cuzk4j.server.log.Logging;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The daemon behind a bridge, and the bridge's log. */
final class BridgeOptions extends CommandPart {

    @Mixin
    private RemoteOptions remote;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "Default: info. RUST_LOG overrides it.")
    private String logLevel = "info";

    /** Refuses wrong options and an unfit host at once, since a bridge that has started waits out everything. It does not call. */
    DaemonLink link() throws IOException {
        Address address = remote.address().orElseThrow(() -> wrongUsage("--addr must name the daemon"));
        parsed("--log-level: ", () -> LogFilter.parse(logLevel));
        TlsFiles tls = remote.tls();
        if (tls != null) {
            tls.clientContext();
        }
        NativeTransport.require();
        return new DaemonLink(address, remote::connect);
    }

    void startLog() {
        Logging.configure(logLevel);
    }
}
