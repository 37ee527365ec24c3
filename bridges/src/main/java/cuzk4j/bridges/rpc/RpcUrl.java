package cuzk4j.bridges.rpc;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a miner or a worker takes JSON-RPC calls.
 *
 * @param host without brackets
 * @param port -1 for the scheme's own
 * @param target the path and the query
 */
public record RpcUrl(boolean secure, String host, int port, String target) {
    public static final String PATH = "/rpc/v0";

    /** Lotus reads a multiaddr up to its port, and looks at the rest only for TLS. */
    private static final Pattern MULTIADDR = Pattern.compile(
            "(?:/ip6zone/(?<zone>[^/]+))?"
                    + "/(?:ip[46]|dns[46]?)/(?<host>[^/]+)(?:/(?:tcp|udp)/(?<port>\\d+))?(?<rest>(?:/(?!tcp|udp)[\\w.%-]+)*)/?");

    private static final Pattern HOST = Pattern.compile("[\\w.:%-]+");

    /** Reads a multiaddr, or a URL whose scheme is http, https, ws or wss. Empty if the text is neither. */
    public static Optional<RpcUrl> parse(String text) {
        try {
            Matcher multiaddr = MULTIADDR.matcher(text);
            RpcUrl url = multiaddr.matches() ? ofMultiaddr(multiaddr) : ofUrl(new URI(text));
            return Optional.of(url).filter(_ -> HOST.matcher(url.host).matches());
        } catch (URISyntaxException | IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /**
     * Reads what an operator tells the miner to call: {@code HOST:PORT}, or what {@link #parse} takes.
     *
     * @throws IllegalArgumentException with advice
     */
    public static RpcUrl announced(String text) {
        boolean bare = !text.contains("/");
        return parse(bare ? "http://" + text : text)
                .filter(url -> !bare || url.port > 0)
                .filter(url -> !InetAddresses.isInetAddress(url.host)
                        || !InetAddresses.forString(url.host).isAnyLocalAddress())
                .orElseThrow(() -> new IllegalArgumentException(
                        "write the HOST:PORT, or the http or https URL, at which the miner can reach this worker"));
    }

    /** Java's HTTP client refuses names that Go's takes, such as a container's lotus_miner. It gets their address. */
    public URI toUri() throws UnknownHostException {
        URI uri = URI.create(toString());
        return uri.getHost() != null
                ? uri
                : URI.create(new RpcUrl(secure, InetAddress.getByName(host).getHostAddress(), port, target).toString());
    }

    @Override
    public String toString() {
        return (secure ? "https://" : "http://")
                + (port < 0 ? HostAndPort.fromHost(host) : HostAndPort.fromParts(host, port))
                + target;
    }

    private static RpcUrl ofMultiaddr(Matcher parts) {
        String zone = parts.group("zone") == null ? "" : "%" + parts.group("zone");
        HostAndPort place = parts.group("port") == null
                ? HostAndPort.fromHost(parts.group("host") + zone)
                : HostAndPort.fromParts(parts.group("host") + zone, Integer.parseInt(parts.group("port")));
        List<String> rest = List.of(parts.group("rest").split("/", -1));
        return new RpcUrl(
                rest.contains("tls") || rest.contains("wss"), place.getHost(), place.getPortOrDefault(-1), PATH);
    }

    /** A login in the URL is left out: the token takes its header. */
    private static RpcUrl ofUrl(URI url) {
        String scheme = Objects.requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
        if (!scheme.matches("https?|wss?") || url.getRawAuthority() == null) {
            throw new IllegalArgumentException("no host, or another scheme");
        }
        HostAndPort place = HostAndPort.fromString(
                        url.getRawAuthority().replaceFirst(".*@", "").replace("%25", "%"))
                .requireBracketsForIPv6();
        return new RpcUrl(
                scheme.matches("https|wss"),
                place.getHost(),
                place.getPortOrDefault(-1),
                url.getRawPath().replaceFirst("(/rpc/v0)?/*$", "")
                        + PATH
                        + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()));
    }
}
