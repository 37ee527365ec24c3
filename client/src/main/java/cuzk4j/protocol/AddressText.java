package cuzk4j.protocol;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Addresses as Curio, cuzk-bench, grpcurl and Lotus spell them. */
final class AddressText {
    private static final String SCHEME = "(?i:(?:https?|tcp|grpc)://|(?:dns|passthrough):///)?";
    private static final Pattern HOST_AND_PORT =
            Pattern.compile(SCHEME + "(?<host>\\[[^\\]]+]|[\\w.-]*):(?<port>\\d+)/?");
    private static final Pattern MULTIADDR =
            Pattern.compile("/(?:ip[46]|dns[46]?)/(?<host>[^/]+)/tcp/(?<port>\\d+)(?:/(?:https?|wss?))?/?");
    private static final Pattern ANY_MULTIADDR = Pattern.compile("/(?:ip[46]|dns[46]?|dnsaddr)/.*");

    /** A JSON web token, and then a colon. */
    private static final Pattern API_INFO = Pattern.compile("(?s).*eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]+:.*");

    private AddressText() {}

    static Address parse(String text) {
        String address = text.strip();
        if (API_INFO.matcher(address).matches()) {
            throw new IllegalArgumentException(
                    "that is the API info of a Lotus node (TOKEN:ADDRESS); give the daemon's own address, its daemon.listen");
        }
        boolean multiaddr = ANY_MULTIADDR.matcher(address).matches();
        if (!multiaddr && (address.startsWith("unix:") || address.startsWith("/"))) {
            return unix(address);
        }
        Matcher parts = (multiaddr ? MULTIADDR : HOST_AND_PORT).matcher(address);
        if (!parts.matches()) {
            throw notAnAddress(text, "write HOST:PORT, unix:///PATH or /ip4/HOST/tcp/PORT");
        }
        String port = parts.group("port");
        if (port.length() > 5 || Integer.parseInt(port) > 65535) {
            throw notAnAddress(text, "a port is at most 65535");
        }
        String host = parts.group("host").replaceAll("[\\[\\]]", "");
        return new Address.Tcp(host.isEmpty() ? "0.0.0.0" : host, Integer.parseInt(port));
    }

    private static Address unix(String address) {
        boolean multiaddr = address.startsWith("/unix/") && !Files.isDirectory(Path.of("/unix"));
        return new Address.Unix(Path.of(address.replaceFirst(multiaddr ? "^/unix" : "^unix:(//)?", "")));
    }

    private static IllegalArgumentException notAnAddress(String text, String advice) {
        return new IllegalArgumentException("'" + text + "' is not an address; " + advice);
    }
}
