package cuzk4j.cli.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Everything that one {@code bench} command measured.
 *
 * @param host the version and the machine, in words
 * @param memory this process's resident memory throughout
 */
public record Report(String command, String host, List<Run> runs, List<MemorySample> memory) {
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    public Report {
        runs = List.copyOf(runs);
        memory = List.copyOf(memory);
    }

    /** Resident bytes at some seconds after the start. */
    public record MemorySample(double seconds, long bytes) {}

    public static Report read(Path file) throws IOException {
        try {
            Report report = JSON.readValue(Files.readAllBytes(file), Report.class);
            if (report == null) {
                throw new IOException(file + " is not a report of bench --json: it is empty");
            }
            return report;
        } catch (JsonProcessingException e) {
            throw new IOException(file + " is not a report of bench --json: " + e.getOriginalMessage(), e);
        }
    }

    public void writeJson(Path file) throws IOException {
        Files.write(file, JSON.writeValueAsBytes(this));
    }

    /** Writes one page that needs no script and loads nothing. */
    public void writeHtml(Path file) throws IOException {
        Files.writeString(file, HtmlReport.render(this));
    }
}
