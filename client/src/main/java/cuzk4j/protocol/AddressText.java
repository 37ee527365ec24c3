package cuzk4j.protocol;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Addresses as Curio, cuzk-bench, grpcurl and Lotus spell them. */
final class AddressText {
    private static final String SCHEME = "(?i:(?:https?|tcp|grpc)://|(?:dns|passthrough):///)?";
    private static final Pattern HOST_AND_PORT =
            Pattern.compile(SCHEME + "(?<host>\\[[^\\]]+]|[\\w.-]*):(?<port>\\d{1,18})/?");

    /** A path that begins like this is a multiaddr, if only a wrong one. */
    private static final Pattern NO_PATH = Pattern.compile("/(?:ip[46]|ip6zone|dns[46]?|dnsaddr)/.*");

    /** A JSON web token, and then a colon. */
    private static final Pattern API_INFO = Pattern.compile("(?s).*eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]+:.*");

    private AddressText() {}

    static Address parse(String text) {
        String address = text.strip();
        if (API_INFO.matcher(address).matches()) {
            throw new IllegalArgumentException(
                    "that is the API info of a Lotus node (TOKEN:ADDRESS); give the daemon's own address, its daemon.listen");
        }
        Optional<Multiaddr> multiaddr = Multiaddr.parse(address).filter(Multiaddr::tcp);
        if (multiaddr.isPresent()) {
            return tcp(text, multiaddr.get().host(), multiaddr.get().port());
        }
        if (address.startsWith("unix:")
                || (address.startsWith("/") && !NO_PATH.matcher(address).matches())) {
            return unix(address);
        }
        Matcher parts = HOST_AND_PORT.matcher(address);
        if (!parts.matches()) {
            throw notAnAddress(text, "write HOST:PORT, unix:///PATH or /ip4/HOST/tcp/PORT");
        }
        String host = parts.group("host").replaceAll("[\\[\\]]", "");
        return tcp(text, host.isEmpty() ? "0.0.0.0" : host, Long.parseLong(parts.group("port")));
    }

    private static Address tcp(String text, String host, long port) {
        if (port > 65535) {
            throw notAnAddress(text, "a port is at most 65535");
        }
        return new Address.Tcp(host, (int) port);
    }

    private static Address unix(String address) {
        boolean multiaddr = address.startsWith("/unix/") && !Files.isDirectory(Path.of("/unix"));
        return new Address.Unix(Path.of(address.replaceFirst(multiaddr ? "^/unix" : "^unix:(//)?", "")));
    }

    private static IllegalArgumentException notAnAddress(String text, String advice) {
        return new IllegalArgumentException("'" + text + "' is not an address; " + advice);
    }
}
