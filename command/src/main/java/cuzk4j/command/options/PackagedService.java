package cuzk4j.command.options;

import cuzk4j.protocol.Address;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The configuration and the socket of the systemd service that the package installs. */
public record PackagedService(Path config, Path socket) {
    public static final PackagedService HERE =
            new PackagedService(Path.of("/etc/cuzk4j/cuzk4j.toml"), Path.of("/run/curio/cuzk.sock"));

    /**
     * Where this user reaches the service's daemon. It is empty if there is no such service, or if its socket is closed
     * and a daemon may run from {@code otherConfig} instead.
     */
    public Optional<Address> address(Path otherConfig) throws IOException {
        if (!Files.exists(config)) {
            return Optional.empty();
        }
        boolean listening = isBound(socket);
        if (listening && (Files.isWritable(socket) || !Files.isReadable(config))) {
            return Optional.of(new Address.Unix(socket));
        }
        return listening || !Files.exists(otherConfig)
                ? Optional.of(Config.load(config, Map.of()).listen())
                : Optional.empty();
    }

    /** Whether a process listens on a Unix socket. Connecting would tell too, but would start a socket unit's service. */
    public static boolean isBound(Path socket) throws IOException {
        try (Stream<String> sockets = Files.lines(Path.of("/proc/net/unix"), StandardCharsets.ISO_8859_1)) {
            String end = new String(
                    (" " + socket.toAbsolutePath()).getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
            return sockets.anyMatch(line -> line.endsWith(end));
        }
    }
}
