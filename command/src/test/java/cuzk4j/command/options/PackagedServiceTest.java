package cuzk4j.command.options;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.protocol.Address;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagedServiceTest {
    @Test
    void theServiceIsFoundUnlessItIsOffAndCuzksFileIsThere(@TempDir Path directory) throws IOException {
        PackagedService service = new PackagedService(directory.resolve("cuzk4j.toml"), directory.resolve("sock"));
        Path cuzks = directory.resolve("cuzk.toml");
        assertThat(service.address(cuzks)).isEmpty();

        Files.writeString(service.config(), "daemon.listen = '0.0.0.0:9820'");
        assertThat(service.address(cuzks)).contains(new Address.Tcp("0.0.0.0", 9820));

        Files.writeString(cuzks, "daemon.listen = '0.0.0.0:1234'");
        try (ServerSocketChannel unit = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            unit.bind(UnixDomainSocketAddress.of(service.socket()));
            assertThat(service.address(cuzks)).contains(new Address.Unix(service.socket()));
        }
        assertThat(service.socket()).exists();
        assertThat(service.address(cuzks)).isEmpty();
    }
}
