package cuzk4j.server.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TraceOutputTest {
    @TempDir
    Path directory;

    @Test
    void aPipeThatIsNotReadLosesEventsAndCountsThem() throws IOException, InterruptedException {
        Path pipe = directory.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        TraceOutput trace = new TraceOutput(pipe, Long.MAX_VALUE);
        String event = '"' + "x".repeat(100_000) + '"';
        trace.add(event);
        try (InputStream unread = Files.newInputStream(pipe)) {
            for (int i = 1; i < 30; i++) {
                trace.add(event);
            }

            // Ten of them fit the queue of 1 MiB, and the pipe takes less than one.
            assertThat(trace.lostEvents()).isEqualTo(20);
            assertThat(unread.read()).isEqualTo('[');
            trace.finish();
        }
    }
}
