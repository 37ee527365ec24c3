package cuzk4j.protocol;

import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Where a daemon listens. Its text is the form that cuzk's and Curio's configurations use. */
public sealed interface Address {
    /**
     * Reads {@code unix:///path}, a bare absolute path, {@code host:port} with or without a scheme, or a multiaddr.
     *
     * @throws IllegalArgumentException with the forms that are expected
     */
    static Address parse(String text) {
        return AddressText.parse(text);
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
