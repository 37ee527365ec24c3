package cuzk4j.protocol;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A host's multiaddr, such as {@code /ip4/10.0.0.5/tcp/2345/http}. Like Lotus, we read it up to its port, and look at
 * the rest only for TLS.
 *
 * @param host without brackets
 * @param port as it is written, which may be out of range; -1 if there is none
 */
public record Multiaddr(String host, int port, boolean tcp, boolean tls) {
    private static final Pattern FORM = Pattern.compile("(?:/ip6zone/(?<zone>[^/]+))?"
            + "/(?:ip[46]|dns[46]?)/(?<host>[^/]+)"
            + "(?:/(?<transport>tcp|udp)/(?<port>\\d{1,9}))?"
            + "(?<rest>(?:/(?!tcp|udp)[\\w.%-]+)*)/?");

    public static Optional<Multiaddr> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        List<String> rest = List.of(parts.group("rest").split("/", -1));
        return Optional.of(new Multiaddr(
                parts.group("host") + (parts.group("zone") == null ? "" : "%" + parts.group("zone")),
                parts.group("port") == null ? -1 : Integer.parseInt(parts.group("port")),
                "tcp".equals(parts.group("transport")),
                rest.contains("tls") || rest.contains("wss")));
    }
}
