package cuzk4j.engine.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.groth16.ParameterException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TimedReadTest {
    @Test
    void aReadThatHangsFailsAndWhatItOpensLaterIsClosed() {
        CompletableFuture<String> disk = new CompletableFuture<>();
        CompletableFuture<String> closed = new CompletableFuture<>();
        assertThatThrownBy(() -> TimedRead.run("a.params", Duration.ofMillis(100), disk::join, closed::complete))
                .isInstanceOf(ParameterException.class)
                .hasMessage("the disk has delivered nothing for 0.1 s (a.params)");

        disk.complete("the file");
        assertThat(closed).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("the file");
    }
}
