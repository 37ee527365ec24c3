package cuzk4j.fetch;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.server.config.Subnet;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** The proxies that the environment names, by curl's rules. The exemptions may be in Go's forms too. */
final class Proxies extends ProxySelector {
    private static final int USUAL_PORT = 1080;

    /**
     * One variable's proxy.
     *
     * @param url holds its host, port, user and password
     */
    record Setting(String variable, Proxy.Type type, HttpUrl url) {
        Proxy proxy() {
            return new Proxy(type, InetSocketAddress.createUnresolved(url.host(), url.port()));
        }

        Optional<PasswordAuthentication> login() {
            return url.username().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new PasswordAuthentication(
                            url.username(), url.password().toCharArray()));
        }

        @Override
        public String toString() {
            return "the proxy " + url.host() + ":" + url.port() + " from " + variable;
        }
    }

    private final Map<String, String> environment;

    Proxies(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Empty for a direct connection. Throws {@link CommandFailure} for a proxy that we cannot use. */
    Optional<Setting> to(HttpUrl url) {
        // Like curl, we ignore HTTP_PROXY: a web server sets it from a request's header.
        return isExempt(url)
                ? Optional.empty()
                : (url.isHttps()
                                ? firstSet("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY")
                                : firstSet("http_proxy", "all_proxy", "ALL_PROXY"))
                        .map(this::parse);
    }

    @Override
    public List<Proxy> select(URI uri) {
        return List.of(to(HttpUrl.get(uri.toString())).map(Setting::proxy).orElse(Proxy.NO_PROXY));
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {
        // The caller reports it.
    }

    private Optional<String> firstSet(String... variables) {
        return Stream.of(variables)
                .filter(variable -> !value(variable).isEmpty())
                .findFirst();
    }

    private String value(String variable) {
        return environment.getOrDefault(variable, "").strip();
    }

    /** The messages leave the value out, since it may hold a password. */
    private Setting parse(String variable) {
        String[] parts = value(variable).split("://", 2);
        String scheme = parts.length == 1 ? "http" : parts[0].toLowerCase(Locale.ROOT);
        String address = parts[parts.length - 1];
        HttpUrl url = HttpUrl.parse("http://" + address);
        if (url == null || !List.of("http", "socks5", "socks5h").contains(scheme)) {
            throw new CommandFailure(variable + " must have the form http://[USER:PASSWORD@]HOST:PORT or socks5://…");
        }
        return new Setting(
                variable,
                scheme.equals("http") ? Proxy.Type.HTTP : Proxy.Type.SOCKS,
                address.matches(".*:\\d+(/.*)?")
                        ? url
                        : url.newBuilder().port(USUAL_PORT).build());
    }

    private boolean isExempt(HttpUrl url) {
        String list = firstSet("no_proxy", "NO_PROXY").map(this::value).orElse("");
        return list.equals("*")
                || Splitter.on(CharMatcher.anyOf(", \t"))
                        .omitEmptyStrings()
                        .splitToStream(list.toLowerCase(Locale.ROOT))
                        .map(entry ->
                                entry.replaceFirst("^\\*\\.", ".").replaceFirst("^([^:]+):" + url.port() + "$", "$1"))
                        .anyMatch(entry -> covers(entry, url.host()));
    }

    /** A name covers its subdomains, and an address or a subnet covers only addresses. */
    private static boolean covers(String entry, String host) {
        if (!InetAddresses.isInetAddress(host)) {
            CharMatcher dots = CharMatcher.is('.');
            return ("." + dots.trimFrom(host)).endsWith("." + dots.trimFrom(entry));
        }
        try {
            return Subnet.admits(List.of(Subnet.parse(entry)), InetAddresses.forString(host));
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
