package cuzk4j.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Authenticator;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionPool;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * The way out of this host, with its proxies and its certificate authorities. The JDK's own HTTP client knows no SOCKS,
 * has no time limit for a silent body, and tries only a host's first address.
 */
final class HostNetwork implements AutoCloseable {
    private static final String PROXY_LOGIN = "Proxy-Authorization";

    private final Proxies proxies;
    private final OkHttpClient client;

    HostNetwork(Map<String, String> environment, FetchPace pace) throws IOException, GeneralSecurityException {
        proxies = new Proxies(environment);
        X509TrustManager trust = Authorities.trustedBy(environment);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, new TrustManager[] {trust}, null);
        client = new OkHttpClient.Builder()
                // HTTP/2 would put all requests on one connection.
                .protocols(List.of(Protocol.HTTP_1_1))
                .connectionPool(new ConnectionPool(2 * pace.connections(), 1, TimeUnit.MINUTES))
                .connectTimeout(pace.timeout())
                .readTimeout(pace.timeout())
                .proxySelector(proxies)
                .proxyAuthenticator((_, challenge) -> withProxyLogin(challenge))
                .sslSocketFactory(tls.getSocketFactory(), trust)
                .build();
    }

    Gateway gateway(HttpUrl base) {
        Optional<Proxies.Setting> proxy = proxies.to(base);
        proxy.filter(setting -> setting.type() == Proxy.Type.SOCKS)
                .flatMap(Proxies.Setting::login)
                .ifPresent(HostNetwork::useForSocks);
        return new Gateway(
                client, base, proxy.map(setting -> " through " + setting).orElse(""));
    }

    /** Null if there is no login, or if it was refused. */
    private @Nullable Request withProxyLogin(Response challenge) {
        Request request = challenge.request();
        return proxies.to(request.url())
                .flatMap(Proxies.Setting::login)
                .filter(_ -> request.header(PROXY_LOGIN) == null)
                .map(login -> Credentials.basic(login.getUserName(), new String(login.getPassword()), UTF_8))
                .map(login -> request.newBuilder().header(PROXY_LOGIN, login).build())
                .orElse(null);
    }

    /** The JDK's sockets ask only the process's one authenticator. */
    private static void useForSocks(PasswordAuthentication login) {
        Authenticator.setDefault(new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return "SOCKS5".equals(getRequestingProtocol()) ? login : null;
            }
        });
    }

    @Override
    public void close() {
        client.connectionPool().evictAll();
    }
}
