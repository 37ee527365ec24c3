package cuzk4j.command.options;

import cuzk4j.client.DaemonClient;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.CommandPart;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.TlsFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a running daemon. */
public final class RemoteOptions extends CommandPart {

    @Option(
            names = {"-a", "--addr"},
            paramLabel = "ADDR",
            description = "A running daemon: HOST:PORT or unix:///PATH.")
    private List<Address> addresses = List.of();

    @Option(
            names = "--tls-ca",
            paramLabel = "PEM",
            description = "For mutual TLS: who signed the daemon's certificate.")
    private @Nullable Path authority;

    @Option(names = "--tls-cert", paramLabel = "PEM", description = "For mutual TLS: this client's certificate.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "PEM", description = "For mutual TLS: this client's key.")
    private @Nullable Path key;

    /** For a command that calls one daemon. */
    public Optional<Address> address() {
        require(addresses.size() <= 1, "this command calls one daemon: give --addr once");
        return addresses.stream().findFirst();
    }

    public List<Address> addresses() {
        return addresses;
    }

    public DaemonClient connect(Address daemon) {
        return DaemonClient.connect(daemon.toString(), tls());
    }

    /** Null for plain text. */
    public @Nullable TlsFiles tls() {
        if (authority != null && certificate != null && key != null) {
            for (Path file : List.of(authority, certificate, key)) {
                if (!Files.isReadable(file)) {
                    throw new CommandFailure(file + (Files.notExists(file) ? ": no such file" : ": permission denied"));
                }
            }
            return new TlsFiles(certificate, key, authority);
        }
        require(
                authority == null && certificate == null && key == null,
                "--tls-ca, --tls-cert and --tls-key go together");
        return null;
    }
}
