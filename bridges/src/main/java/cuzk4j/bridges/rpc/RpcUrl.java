package cuzk4j.bridges.rpc;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import cuzk4j.protocol.Multiaddr;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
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

    private static final Pattern HOST = Pattern.compile("[\\w.:%-]+");

    /** Reads a multiaddr, or a URL whose scheme is http, https, ws or wss. Empty if the text is neither. */
    public static Optional<RpcUrl> parse(String text) {
        try {
            Optional<Multiaddr> multiaddr = Multiaddr.parse(text);
            RpcUrl url = multiaddr.isPresent() ? ofMultiaddr(multiaddr.get()) : ofUrl(new URI(text));
            return Optional.of(url).filter(_ -> HOST.matcher(url.host).matches() && url.port <= 65535);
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
                .filter(url -> !url.isWildcard())
                .orElseThrow(() -> new IllegalArgumentException(
                        "write the HOST:PORT, or the http or https URL, at which the miner can reach this worker"));
    }

    public boolean isWildcard() {
        return InetAddresses.isInetAddress(host)
                && InetAddresses.forString(host).isAnyLocalAddress();
    }

    /**
     * Java's HTTP client refuses names that Go's takes, such as a container's lotus_miner. It gets their address. For a
     * wildcard, Go calls the loopback address, where Java would look up this host's name.
     */
    public URI toUri() throws UnknownHostException {
        if (isWildcard()) {
            return at(host.contains(":") ? "::1" : "127.0.0.1");
        }
        return at(host).getHost() != null
                ? at(host)
                : at(InetAddress.getByName(host).getHostAddress());
    }

    private URI at(String otherHost) {
        return URI.create(new RpcUrl(secure, otherHost, port, target).toString());
    }

    @Override
    public String toString() {
        return (secure ? "https://" : "http://")
                + (port < 0 ? HostAndPort.fromHost(host) : HostAndPort.fromParts(host, port))
                + target;
    }

    private static RpcUrl ofMultiaddr(Multiaddr address) {
        return new RpcUrl(address.tls(), address.host(), address.port(), PATH);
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
