package cuzk4j.bench.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Everything that one {@code bench} command measured.
 *
 * @param format {@link #FORMAT} when it was written; the files of release 0.1.0 have none, which reads as 0
 * @param host the version and the machine, in words
 * @param memoryOf the process whose resident memory is shown, in words
 * @param memory that memory throughout
 */
public record Report(
        int format, String command, String host, List<Run> runs, String memoryOf, List<MemorySample> memory) {
    public static final int FORMAT = 1;

    /** The only process of which format 0 knows. */
    public static final String BENCH_PROCESS = "the bench process";

    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    public Report {
        Objects.requireNonNull(command, "it names no command");
        Objects.requireNonNull(host, "it names no host");
        memoryOf = Objects.requireNonNullElse(memoryOf, BENCH_PROCESS);
        runs = List.copyOf(Objects.requireNonNull(runs, "it has no runs"));
        memory = List.copyOf(Objects.requireNonNull(memory, "it has no memory samples"));
    }

    /** Resident bytes at some seconds after the start. */
    public record MemorySample(double seconds, long bytes) {}

    public static Report read(Path file) throws IOException {
        try {
            Report report = JSON.readValue(Files.readAllBytes(file), Report.class);
            if (report == null) {
                throw new IOException(file + " is not a report of bench --json: it is empty");
            }
            if (report.format() > FORMAT) {
                throw new IOException("%s has format %d, and this release reads up to %d: use a later one"
                        .formatted(file, report.format(), FORMAT));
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
