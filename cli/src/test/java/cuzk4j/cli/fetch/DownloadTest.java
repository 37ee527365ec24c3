package cuzk4j.cli.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloadTest {
    private static final byte[] CONTENT = new byte[100_000];

    static {
        new Random(1).nextBytes(CONTENT);
    }

    private final LoopbackGateway gateway = new LoopbackGateway(Map.of("cid", CONTENT));

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        gateway.close();
    }

    @Test
    void resumesWhatAnEarlierRunLeft() throws Exception {
        Files.write(directory.resolve("file.part"), Arrays.copyOf(CONTENT, 60_000));
        download("cid");
        assertThat(gateway.ranges).containsExactly("bytes=60000-");
        assertOnlyTheWholeFile();
    }

    @Test
    void goesOnThroughManyBrokenConnections() throws Exception {
        gateway.mostBytesAnAnswer = 10_000;
        download("cid");
        assertThat(gateway.ranges).hasSize(10).endsWith("bytes=90000-");
        assertOnlyTheWholeFile();
    }

    @Test
    void startsAgainWhenTheServerIgnoresRanges() throws Exception {
        gateway.honoursRanges = false;
        Files.write(directory.resolve("file.part"), new byte[500]);
        download("cid");
        assertOnlyTheWholeFile();
    }

    @Test
    void givesUpOnAServerThatNeverGetsFurther() {
        gateway.honoursRanges = false;
        gateway.mostBytesAnAnswer = 10_000;
        assertThatIOException().isThrownBy(() -> download("cid")).withMessageContaining("again to resume");
        assertThat(directory.resolve("file")).doesNotExist();
    }

    @Test
    void renamesAPartThatWasAlreadyWhole() throws Exception {
        Files.write(directory.resolve("file.part"), CONTENT);
        download("cid");
        assertOnlyTheWholeFile();
    }

    @Test
    void aWrongDigestLeavesTheOldFileAlone() throws Exception {
        Files.writeString(directory.resolve("file"), "old");
        Files.write(directory.resolve("file.part"), new byte[500]);
        assertThatIOException().isThrownBy(() -> download("cid")).withMessageContaining("published digest");
        assertThat(directory.resolve("file")).hasContent("old");
        assertThat(directory.resolve("file.part")).doesNotExist();
    }

    @Test
    void aMissingFileIsAskedForOnce() {
        assertThatIOException().isThrownBy(() -> download("other")).withMessageContaining("status 404");
        assertThat(gateway.ranges).hasSize(1);
    }

    private void download(String name) throws IOException, InterruptedException {
        new Download(gateway.uri().resolve(name), directory.resolve("file"), Duration.ZERO)
                .run(
                        new PrintWriter(Writer.nullWriter()),
                        "file",
                        file -> Arrays.equals(Files.readAllBytes(file), CONTENT));
    }

    private void assertOnlyTheWholeFile() {
        assertThat(directory.resolve("file")).hasBinaryContent(CONTENT);
        assertThat(directory.resolve("file.part")).doesNotExist();
    }
}
