package cuzk4j.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.filecoin.params.ParameterManifest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Fetches one file of ten pieces from gateways on loopback, into the first of two directories. */
abstract class FetchFixture {
    static final int PIECE = 10_000;
    static final byte[] CONTENT = random(1, 10 * PIECE);
    static final String NAME = "file.params";
    static final String CID = "QmFile";

    @TempDir
    Path ours;

    @TempDir
    Path curios;

    final StringWriter printed = new StringWriter();
    FetchPace pace = new FetchPace(4, PIECE, Duration.ofMillis(2), Duration.ofMinutes(10));
    Map<String, String> environment = Map.of();
    List<PublishedFile> files = List.of(published(NAME, CONTENT, CONTENT.length));
    boolean chosen = true;

    private final List<LoopbackGateway> started = new ArrayList<>();

    @AfterEach
    void stopGateways() {
        started.forEach(LoopbackGateway::close);
    }

    static byte[] random(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    static byte[] first(int bytes) {
        return Arrays.copyOf(CONTENT, bytes);
    }

    static PublishedFile published(String name, byte[] content, long bytes) {
        return new PublishedFile(
                "file", new ParameterManifest.Entry(name, ParameterManifest.digest(content), CID), bytes, 1000);
    }

    LoopbackGateway gateway(LoopbackGateway.Manner manner) throws IOException {
        return gateway(CONTENT, null, manner);
    }

    LoopbackGateway gateway(byte[] content, @Nullable SSLContext tls, LoopbackGateway.Manner manner)
            throws IOException {
        started.add(new LoopbackGateway(content, tls, manner));
        return started.getLast();
    }

    LoopbackGateway honest() throws IOException {
        return gateway(LoopbackGateway.Call::honestly);
    }

    Path part() {
        return ours.resolve(NAME + ".part");
    }

    void leavePart(byte[] content) throws IOException {
        Files.write(part(), content);
    }

    void fetch(LoopbackGateway... gateways) throws Exception {
        fetch(Stream.of(gateways).map(LoopbackGateway::url).toList());
    }

    void fetch(List<HttpUrl> urls) throws Exception {
        PrintWriter out = new PrintWriter(printed, true);
        try (HostNetwork network = new HostNetwork(environment, pace)) {
            new ParameterFetcher(
                            urls.stream().map(network::gateway).toList(),
                            new Destinations(List.of(ours, curios), chosen),
                            pace,
                            out,
                            out)
                    .fetch(files);
        }
    }

    void assertFetched(LoopbackGateway... gateways) throws Exception {
        fetch(gateways);
        assertThat(ours.resolve(NAME)).hasBinaryContent(CONTENT);
        assertThat(ours.toFile().list()).containsExactly(NAME);
    }

    void assertFails(String words, LoopbackGateway... gateways) {
        assertThatExceptionOfType(CommandFailure.class)
                .isThrownBy(() -> fetch(gateways))
                .withMessageContaining(words);
    }
}
