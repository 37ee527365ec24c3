package cuzk4j.server.log;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LogAppenderTest {
    private static final String ID = "a\nERROR \u001b[2J \"é\"";

    private final LoggingEvent event = new LoggingEvent(
            "", new LoggerContext().getLogger("cuzk4j.test"), Level.WARN, "job {} failed", null, new Object[] {ID});

    @Test
    void aCallersTextStaysOnItsLine() {
        assertThat(new LogAppender(false).format(event))
                .hasLineCount(1)
                .endsWith("Z  WARN job a\\u000aERROR \\u001b[2J \"é\" failed\n");
    }

    @Test
    void jsonKeepsTheTextAsItIs() throws IOException {
        String line = new LogAppender(true).format(event);
        JsonNode json = new ObjectMapper().readTree(line);

        assertThat(line).hasLineCount(1);
        assertThat(json.path("level").asText()).isEqualTo("WARN");
        assertThat(json.path("message").asText()).isEqualTo("job " + ID + " failed");
    }
}
