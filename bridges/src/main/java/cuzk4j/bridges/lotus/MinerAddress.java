package cuzk4j.bridges.lotus;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the miner's API is, and our token for it. No message here quotes its input, which may hold the token. */
record MinerAddress(URI url, String token) {
    static final String REMEDY = "lotus-miner auth api-info --perm admin prints a suitable MINER_API_INFO";

    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}+");
    private static final Pattern MULTIADDR = Pattern.compile(
            "/(?:ip4|ip6|dns|dns4|dns6)/(?<host>[^/]+)/tcp/(?<port>\\d{1,5})(?<rest>(?:/(?:https?|wss?|tls))*)/?");

    /** Reads {@code TOKEN:ADDRESS}. Of a list, the first entry counts. */
    static MinerAddress parse(String apiInfo, String source) {
        String first = apiInfo.split(",", 2)[0].strip();
        int colon = first.indexOf(':');
        if (first.startsWith("/") || colon <= 0 || first.startsWith("//", colon + 1)) {
            throw new LotusException(source + " must be TOKEN:ADDRESS, but lacks one of them; " + REMEDY);
        }
        return of(first.substring(0, colon), first.substring(colon + 1), source);
    }

    static MinerAddress of(String token, String address, String source) {
        if (token.startsWith("MINER_API_INFO=")) {
            throw new LotusException(source + " starts with MINER_API_INFO=, which is no part of the value");
        }
        if (!TOKEN.matcher(token).matches()) {
            throw new LotusException(
                    "the token in " + source + " is empty, or has a space or a sign that no token has");
        }
        try {
            return new MinerAddress(url(address), token);
        } catch (URISyntaxException _) {
            throw new LotusException("the address in " + source
                    + " is neither a multiaddr, such as /ip4/10.0.0.5/tcp/2345/http, nor an http or ws URL");
        }
    }

    private static URI url(String address) throws URISyntaxException {
        Matcher parts = MULTIADDR.matcher(address);
        if (parts.matches()) {
            boolean secure =
                    parts.group("rest").contains("/tls") || parts.group("rest").contains("/wss");
            return url(secure, parts.group("host"), Integer.parseInt(parts.group("port")), "");
        }
        URI url = new URI(address);
        String scheme = Objects.requireNonNullElse(url.getScheme(), "");
        if (!scheme.matches("https?|wss?") || url.getHost() == null) {
            throw new URISyntaxException("", "no host, or another scheme");
        }
        return url(
                scheme.matches("https|wss"),
                url.getHost(),
                url.getPort(),
                url.getPath().replaceFirst("/+$", ""));
    }

    private static URI url(boolean secure, String host, int port, String path) throws URISyntaxException {
        if (port > 65535) {
            throw new URISyntaxException("", "no such port");
        }
        return new URI(secure ? "https" : "http", null, host, port, path + "/rpc/v0", null, null);
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
