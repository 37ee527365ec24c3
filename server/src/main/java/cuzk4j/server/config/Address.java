package cuzk4j.server.config;

import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a daemon listens. Its text is the form that cuzk's and Curio's configurations use. */
public sealed interface Address {
    /** Reads {@code unix:///path}, a bare absolute path, {@code host:port} or cuzk-bench's {@code http://host:port}. */
    static Address parse(String text) {
        String address = text.strip();
        if (address.startsWith("unix:") || address.startsWith("/")) {
            return new Unix(Path.of(address.replaceFirst("^unix:(//)?", "")));
        }
        Matcher parts = Tcp.FORM.matcher(address);
        if (!parts.matches() || Integer.parseInt(parts.group("port")) > 65535) {
            throw new IllegalArgumentException("'" + text + "' is not an address; write HOST:PORT or unix:///PATH");
        }
        String host = parts.group("host").replaceAll("[\\[\\]]", "");
        return new Tcp(host.isEmpty() ? "0.0.0.0" : host, Integer.parseInt(parts.group("port")));
    }

    record Unix(Path path) implements Address {
        /** The size of {@code sun_path}, less its terminator. */
        private static final int MAX_PATH_BYTES = 107;

        public Unix {
            int bytes = path.toString().getBytes(StandardCharsets.UTF_8).length;
            if (bytes == 0 || bytes > MAX_PATH_BYTES) {
                throw new IllegalArgumentException(
                        "a socket's path must have 1 to " + MAX_PATH_BYTES + " bytes, but '" + path + "' has " + bytes);
            }
        }

        @Override
        public String toString() {
            return "unix://" + path;
        }
    }

    record Tcp(String host, int port) implements Address {
        private static final Pattern FORM =
                Pattern.compile("(?:https?://)?(?<host>\\[[^\\]]+]|[\\w.-]*):(?<port>\\d{1,5})/?");

        public InetSocketAddress resolve() throws UnknownHostException {
            InetSocketAddress resolved = new InetSocketAddress(host, port);
            if (resolved.isUnresolved()) {
                throw new UnknownHostException("the host name " + host + " is not known");
            }
            return resolved;
        }

        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }
}
