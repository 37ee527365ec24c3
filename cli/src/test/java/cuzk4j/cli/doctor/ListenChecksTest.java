package cuzk4j.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.protocol.Address;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What doctor says of the service's {@code daemon.listen}, before and after its socket unit has started. */
class ListenChecksTest {
    @TempDir
    Path directory;

    @Test
    void aPortMustBeFreeBeforeTheUnitStartsAndTakenAfterwards() throws IOException {
        Address.Tcp port;
        try (ServerSocket cuzk = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = new Address.Tcp("127.0.0.1", cuzk.getLocalPort());
            assertThat(examine(port)).containsPattern("FAIL +listen +" + port + " is in use");
        }
        assertThat(examine(port)).contains("will listen there too").doesNotContain("FAIL", "WARN");

        try (ServerSocketChannel unit = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            unit.bind(UnixDomainSocketAddress.of(directory.resolve("unit.sock")));
            assertThat(examine(port)).containsPattern("WARN +listen +nothing listens on " + port);
            try (ServerSocket _ = new ServerSocket(port.port(), 1, InetAddress.getLoopbackAddress())) {
                assertThat(examine(port)).contains("while the service runs").doesNotContain("FAIL", "WARN");
            }
        }
    }

    @Test
    void anAddressThatTheServiceCannotHaveFails() throws IOException {
        assertThat(examine(new Address.Tcp("192.0.2.1", 9820))).contains("FAIL", "an address of this host");
        assertThat(examine(new Address.Unix(directory.resolve("other.sock")))).contains("FAIL", "ListenStream=");
    }

    private String examine(Address listen) throws IOException {
        StringWriter out = new StringWriter();
        new ListenChecks(new Deployment(Account.current(), Optional.empty(), true), new Findings(new PrintWriter(out)))
                .service(directory.resolve("unit.sock"), listen);
        return out.toString();
    }
}
