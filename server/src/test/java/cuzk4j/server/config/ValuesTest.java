package cuzk4j.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import ch.qos.logback.classic.Level;
import cuzk4j.protocol.Address;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource({
        "1.5GiB, 1610612736",
        "1TiB, 1099511627776",
        "20GB, 20000000000",
        "512 mib, 536870912",
        "4096, 4096",
        "24564MiB, 25757220864"
    })
    void sizes(String text, long bytes) {
        assertThat(Quantities.bytes(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "GiB", "5G", "-1GiB", "1,5GiB", "1GiB2MiB", "99999999999TiB"})
    void notSizes(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Quantities.bytes(text));
    }

    @ParameterizedTest
    @CsvSource({
        "1h, PT1H",
        "5m, PT5M",
        "90, PT90S",
        "1.5s, PT1.5S",
        "250ms, PT0.25S",
        "1h30m0s, PT90M",
        "2 d, P2D",
        "0s, PT0S"
    })
    void durations(String text, Duration duration) {
        assertThat(Quantities.duration(text)).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "m", "-5s", "1h30", "5 weeks", "1.2.3", "99999d"})
    void notDurations(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Quantities.duration(text));
    }

    @ParameterizedTest
    @CsvSource({
        "unix:///run/a.sock, unix:///run/a.sock",
        "unix:/run/a.sock, unix:///run/a.sock",
        "/run/a.sock, unix:///run/a.sock",
        "http://127.0.0.1:9820/, 127.0.0.1:9820",
        "[::1]:9820, [::1]:9820",
        ":9820, 0.0.0.0:9820"
    })
    void addresses(String text, String canonical) {
        assertThat(Address.parse(text)).hasToString(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /ip4/10.0.0.7/tcp/9820        | 10.0.0.7:9820
            /ip6/::1/tcp/9820/http        | [::1]:9820
            /dns4/gpu1.example/tcp/9820   | gpu1.example:9820
            /dns/gpu1/tcp/9820/tls/http   | gpu1:9820
            /ip6zone/eth0/ip6/fe80::5/tcp/9820 | [fe80::5%eth0]:9820
            gpu-prover.internal:9820      | gpu-prover.internal:9820
            passthrough:///gpu1:9820      | gpu1:9820
            /unix/run/curio/cuzk.sock     | unix:///run/curio/cuzk.sock
            tcp://gpu1:9820               | gpu1:9820
            dns:///gpu1:9820              | gpu1:9820
            HTTP://[::1]:9820/            | [::1]:9820
            """)
    void addressesAsOtherToolsSpellThem(String text, String canonical) {
        assertThat(Address.parse(text)).hasToString(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                            | write HOST:PORT, unix:///PATH
            host                          | HOST:PORT
            http://10.0.0.7/              | HOST:PORT
            9820                          | HOST:PORT
            host:65536                    | at most 65535
            host:99999999999              | at most 65535
            unix://                       | 1 to 107 bytes
            ::1:9820                      | HOST:PORT
            cuzk.sock                     | HOST:PORT
            run/cuzk                      | HOST:PORT
            ~/cuzk.sock                   | HOST:PORT
            http://gpu1:9821/status       | HOST:PORT
            /ip4/10.0.0.7                 | /ip4/HOST/tcp/PORT
            /ip4/10.0.0.7/tcp/65536       | at most 65535
            dns://10.0.0.1/gpu1:9820      | HOST:PORT
            "127.0.0.1:9820"              | '"127.0.0.1:9820"'' is not'
            /ip4/10.0.0.7/udp/9820/quic   | /ip4/HOST/tcp/PORT
            """)
    void whatIsNoAddressIsRefusedWithWhatIsExpected(String text, String advice) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Address.parse(text))
                .withMessageContaining(advice);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "MINER_API_INFO="})
    void lotusApiInfoIsNamedWithoutItsToken(String prefix) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Address.parse(prefix + "eyJhbGci.eyJBbGxv.c2VjcmV0:/ip4/10.0.0.7/tcp/2345/http"))
                .withMessageContaining("Lotus")
                .withMessageNotContaining("c2VjcmV0");
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.0/23, 10.0.1.255, true",
        "10.0.0.0/23, 10.0.2.0, false",
        "200.1.1.1, 200.1.1.1, true",
        "200.1.1.1, 200.1.1.0, false",
        "0.0.0.0/0, 203.0.113.9, true",
        "0.0.0.0/0, ::1, false",
        "10.0.0.0/8, ::ffff:10.1.2.3, true",
        "fd00::/8, fd12::1, true"
    })
    void subnets(String subnet, String address, boolean inside) {
        assertThat(Subnet.admits(List.of(Subnet.parse(subnet)), InetAddress.ofLiteral(address)))
                .isEqualTo(inside);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            WARN                                 | WARN
            h2=debug                             | INFO
            warn,cuzk_core=debug,cuzk_server=info | DEBUG
            error,cuzk_core::engine              | TRACE
            info,cuzk4j.engine=debug             | INFO
            """)
    void logFilters(String filter, String ourLevel) {
        assertThat(LogFilter.parse(filter).levels()).containsEntry("cuzk4j", Level.valueOf(ourLevel));
    }
}
