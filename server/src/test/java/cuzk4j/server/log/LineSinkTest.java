package cuzk4j.server.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LineSinkTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    @Test
    void aBlockedStreamLosesTheNewestLinesAndHearsHowMany() {
        CompletableFuture<Void> unblocked = new CompletableFuture<>();
        CompletableFuture<Long> reported = new CompletableFuture<>();
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                unblocked.join();
            }
        };
        try (LineSink sink = new LineSink("sink", out, 6, reported::complete)) {
            for (int line = 1; line <= 5; line++) {
                sink.offer(line + "\n");
            }
            assertThat(sink.flush(Duration.ofMillis(10))).isFalse();
            assertThat(sink.lostLines()).isEqualTo(2);

            unblocked.complete(null);
            assertThat(reported).succeedsWithin(TIMEOUT).isEqualTo(2L);
            sink.offer("6\n");

            assertThat(sink.flush(TIMEOUT)).isTrue();
            assertThat(out.toString(UTF_8)).isEqualTo("1\n2\n3\n6\n");
        }
    }
}
