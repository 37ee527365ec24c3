package cuzk4j.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.base.Splitter;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.fetch.LoopbackGateway.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Proxies, logins and certificates. */
class HostNetworkTest extends FetchFixture {
    private static final HeldCertificate CERTIFICATE =
            new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();

    /** Only chooses: nothing is looked up or connected to. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://a.test      | http_proxy=p.test:3128                         | HTTP p.test 3128
            http://a.test      | HTTP_PROXY=p.test:3128 https_proxy=p.test      | direct
            https://a.test     | http_proxy=p.test                              | direct
            https://a.test     | HTTPS_PROXY=http://p.test:80/                  | HTTP p.test 80
            https://a.test     | HTTPS_PROXY=q.test https_proxy=p.test          | HTTP p.test 1080
            https://a.test     | https_proxy= ALL_PROXY=socks5h://u:1@[::1]     | SOCKS ::1 1080
            https://a.test     | all_proxy=p.test no_proxy=*                    | direct
            https://b.A.test   | all_proxy=p.test NO_PROXY=x.test,.a.TEST       | direct
            https://a.test     | all_proxy=p.test no_proxy=.a.test              | direct
            https://b.a.test   | all_proxy=p.test no_proxy=*.a.test             | direct
            http://a.test:8080 | all_proxy=p.test no_proxy=a.test:8080          | direct
            http://a.test:8081 | all_proxy=p.test no_proxy=a.test:8080          | HTTP p.test 1080
            https://ba.test    | all_proxy=p.test no_proxy=a.test               | HTTP p.test 1080
            http://192.0.2.7   | all_proxy=p.test no_proxy=x.test,192.0.2.0/24  | direct
            http://192.0.2.7   | all_proxy=p.test no_proxy=2.7,192.0.2.8        | HTTP p.test 1080
            http://[::1]       | all_proxy=p.test no_proxy=::1                  | direct
            """)
    void choosesAProxyAsCurlDoes(String url, String variables, String expected) {
        Proxies proxies =
                new Proxies(Splitter.on(' ').withKeyValueSeparator('=').split(variables));
        assertThat(proxies.to(HttpUrl.get(url))
                        .map(proxy -> proxy.type() + " " + proxy.url().host() + " "
                                + proxy.url().port())
                        .orElse("direct"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"false, http_proxy, http", "true, https_proxy, http", "true, all_proxy, socks5"})
    @Tag("slow")
    void logsInAtAProxy(boolean secure, String variable, String scheme) throws Exception {
        LoopbackGateway gateway = secure ? secure() : honest();
        try (LoopbackProxy proxy = new LoopbackProxy(gateway.url().port())) {
            environment =
                    Map.of(variable, scheme + "://me:wrong@" + proxy.address(), "SSL_CERT_FILE", bundle("ca.pem"));
            assertFails("through the proxy " + proxy.address() + " from " + variable, gateway);
            assertThat(printed.toString()).doesNotContain("wrong");
            assertThat(gateway.calls).isEmpty();

            environment = Map.of(
                    variable,
                    scheme + "://" + LoopbackProxy.LOGIN + "@" + proxy.address(),
                    "SSL_CERT_FILE",
                    bundle("ca.pem"));
            assertFetched(gateway);
            assertThat(proxy.admitted).hasPositiveValue();
        }
    }

    @Test
    void aProxyOfAnotherKindIsRefusedAndNotBypassed() throws Exception {
        LoopbackGateway gateway = honest();
        environment = Map.of("http_proxy", "socks4://127.0.0.1:" + gateway.url().port());
        assertFails("http_proxy must have the form", gateway);
        assertThat(gateway.calls).isEmpty();
    }

    @Test
    void followsARedirectFromHttpToHttps() throws Exception {
        environment = Map.of("CURL_CA_BUNDLE", bundle("ca.pem"));
        String location = secure().url() + CID;
        assertFetched(gateway(call -> call.header("Location", location).status(308)));
    }

    @Test
    @Tag("slow")
    void trustsOnlyTheHostsAuthorities() throws Exception {
        LoopbackGateway gateway = secure();
        assertFails("certificate is not trusted", gateway);
        environment = Map.of("CURL_CA_BUNDLE", curios.resolve("absent.pem").toString());
        assertFails("absent.pem: no such file", gateway);
        bundle("0123abcd.0");
        environment = Map.of("SSL_CERT_DIR", curios.toString());
        assertFetched(gateway);
    }

    @Test
    void aGatewaysLoginIsSentToItAloneAndNeverShown() throws Exception {
        LoopbackGateway other = gateway(call -> call.status(404));
        LoopbackGateway gateway =
                gateway(call -> call.header("Location", other.url() + CID).status(307));
        HttpUrl url = gateway.url()
                .newBuilder()
                .username("me")
                .password("secret")
                .query("token=secret")
                .build();
        assertThatExceptionOfType(CommandFailure.class)
                .isThrownBy(() -> fetch(List.of(url)))
                .withMessageContaining("status 404")
                .withMessageNotContaining("secret");
        Call first = gateway.calls.getFirst();
        assertThat(first.exchange().getRequestURI()).hasToString("/ipfs/" + CID + "?token=secret");
        assertThat(first.exchange().getRequestHeaders().getFirst("Authorization"))
                .isEqualTo("Basic bWU6c2VjcmV0");
        assertThat(other.calls)
                .isNotEmpty()
                .noneMatch(call -> call.exchange().getRequestHeaders().containsKey("Authorization"));
    }

    private LoopbackGateway secure() throws IOException {
        return gateway(
                CONTENT,
                new HandshakeCertificates.Builder()
                        .heldCertificate(CERTIFICATE)
                        .build()
                        .sslContext(),
                Call::honestly);
    }

    /** With comments between its certificates, as Red Hat's has. */
    private String bundle(String name) throws IOException {
        String another = new HeldCertificate.Builder().build().certificatePem();
        Path file = curios.resolve(name);
        return Files.writeString(file, "# Another\n" + another + "\n# Ours\n" + CERTIFICATE.certificatePem())
                .toString();
    }
}
