package cuzk4j.cli.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import cuzk4j.cli.Cli;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterManifest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FetchParamsTest {
    /** The digest of "abc" is the start of RFC 7693's example. */
    private static final ParameterManifest.Entry ABC =
            new ParameterManifest.Entry("abc.params", "ba80a53f981c4d0d6a2797b69f12f6e9", "QmAbc");

    private static final ParameterManifest.Entry OFFICIAL =
            ParameterManifest.official().verifyingKey(CircuitId.parse("wpost-2k"));

    private final LoopbackGateway gateway = new LoopbackGateway(
            Map.of(ABC.cid(), "abc".getBytes(US_ASCII), OFFICIAL.cid(), "<html>Sign in</html>".getBytes(US_ASCII)));

    @TempDir
    Path ours;

    @TempDir
    Path curios;

    @AfterEach
    void stop() {
        gateway.close();
    }

    @Test
    void replacesADamagedFile() throws Exception {
        Files.writeString(ours.resolve(ABC.fileName()), "abd");
        fetch();
        assertThat(ours.resolve(ABC.fileName())).hasContent("abc");
    }

    @Test
    void aWholeFileInAnotherDirectoryIsNotFetchedAgain() throws Exception {
        Files.writeString(curios.resolve(ABC.fileName()), "abc");
        fetch();
        assertThat(gateway.ranges).isEmpty();
        assertThat(ours).isEmptyDirectory();
    }

    @Test
    void leavesCuriosOwnDownloadAlone() throws IOException {
        Files.writeString(ours.resolve(ABC.fileName()), "a");
        Files.createFile(ours.resolve(ABC.fileName() + ".aria2"));
        assertThatIOException().isThrownBy(this::fetch).withMessageContaining("aria2c");
        assertThat(ours.resolve(ABC.fileName())).hasContent("a");
    }

    @Test
    void anErrorPageNeverGetsAnOfficialName() {
        Cli.run("fetch-params", "2k", "--kinds", "wpost", "--params", ours, "--gateway", gateway.uri())
                .failed(1, "published digest", OFFICIAL.fileName());
        assertThat(ours).isEmptyDirectory();
    }

    private void fetch() throws IOException, InterruptedException {
        PrintWriter quiet = new PrintWriter(Writer.nullWriter());
        new ParameterFetcher(gateway.uri(), List.of(ours, curios), quiet, quiet).fetch("abc", ABC);
    }
}
