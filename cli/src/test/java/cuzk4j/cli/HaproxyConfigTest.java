package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server's {@code BalancerTest} runs the shipped file in HAProxy. */
class HaproxyConfigTest {
    @Test
    void theShippedFileIsTheOutputOfTheCommandThatItNames() throws IOException {
        String shipped = Files.readString(Cli.ROOT.resolve("deploy/haproxy.cfg"));
        String command = shipped.replaceFirst("(?s).*#   cuzk4j (haproxy-config[^\\n]*).*", "$1");

        assertThat(Cli.run((Object[]) command.split(" ", -1)).succeeded()).isEqualTo(shipped);
    }

    @Test
    void addressesAreSpelledAsHaproxyReadsThem() {
        assertThat(Cli.run("haproxy-config", "--bind", "unix:///run/haproxy/cuzk.sock", "[::1]:1:2", "gpu-a.lan:3:4")
                        .succeeded())
                .contains(
                        "bind /run/haproxy/cuzk.sock mode 660 proto h2",
                        "server gpu1 ipv6@::1:1 check port 2",
                        "server gpu2 gpu-a.lan:3 check port 4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpu1:9820                    | HOST:PORT:STATUS_PORT
            gpu1                         | HOST:PORT:STATUS_PORT
            gpu1:9820:9820               | HOST:PORT:STATUS_PORT
            gpu1:9820:65536              | HOST:PORT:STATUS_PORT
            /run/cuzk.sock:9821          | HOST:PORT:STATUS_PORT
            gpu1:0:9821                  | above 0
            [a#b]:1:2                    | name or address
            gpu1:1:2 gpu1:1:3            | twice
            127.0.0.1:9820:9821          | another port
            --bind /run/a#b gpu1:1:2     | whole path
            """)
    void whatHaproxyWouldMisreadIsRefused(String arguments, String words) {
        Cli run = Cli.run((Object[]) ("haproxy-config " + arguments).split(" ", -1));

        run.failed(2, words);
        assertThat(run.out()).isEmpty();
    }
}
