package cuzk4j.checks.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users of 0.1.0 lose nothing. That release made the fixtures, through {@code checks/record}: never edit them. */
class Release010Test {
    private static final Path FIXTURES = Program.ROOT.resolve("checks/releases/0.1.0");

    @TempDir
    static Path directory;

    private final Program program = new Program(directory);

    @BeforeAll
    static void prepare() throws Exception {
        CommandFacts.prepare(new Program(directory));
    }

    @Test
    void everyCommandAndFlagRemains() throws IOException {
        assertHolds("syntax.txt", CommandFacts.syntax());
    }

    @Test
    void callsEndAsBeforeAndASeedGivesTheSameBytes() throws Exception {
        assertHolds("calls.txt", CommandFacts.calls(program));
    }

    @Test
    void theDaemonShowsWhatItDidAndReplaysASavedRequest() throws Exception {
        Path saved = Files.copy(FIXTURES.resolve("failed-request.json"), directory.resolve("saved.json"));
        assertHolds("daemon.txt", DaemonFacts.of(program, "saved.json"));
        assertThat(Facts.JSON.readTree(DaemonFacts.savedRequest(program).toFile()))
                .isEqualTo(Facts.JSON.readTree(saved.toFile()));
    }

    @Test
    void aConfigFileWithEveryKeyIsUnderstood() {
        Config config = Config.load(FIXTURES.resolve("every-key.toml"), Map.of());
        assertThat(config.notes()).filteredOn(Config.Note::warning).isEmpty();
        assertThat(config.paramCache()).contains(Path.of("/var/tmp/filecoin-proof-parameters"));
        assertThat(config.transport().keepalive()).isEqualTo(Duration.ofSeconds(30));
        assertThat(config.engine().preload()).map(Object::toString).containsExactly("porep-32g", "wpost-32g");
        assertThat(config.watch().traceFile()).isEqualTo(Path.of("/var/lib/cuzk4j/trace.json"));
    }

    @Test
    void aBenchReportOpensWithAllItsFigures() throws Exception {
        Path report = Files.copy(FIXTURES.resolve("bench.json"), directory.resolve("old.json"));
        List<String> figures = Facts.JSON
                .readTree(report.toFile())
                .at("/runs/0/figures")
                .valueStream()
                .map(figure -> figure.get("name"))
                .map(JsonNode::asText)
                .toList();
        assertThat(figures).isNotEmpty();
        assertThat(program.succeed("bench --compare old.json old.json")).contains(figures);
    }

    @Test
    void aHalfFinishedDownloadIsResumed() throws Exception {
        Path part;
        try (Stream<Path> parts = Files.list(FIXTURES.resolve("downloads"))) {
            Path left = parts.findFirst().orElseThrow();
            part = Files.copy(
                    left, Files.createDirectory(directory.resolve("downloads")).resolve(left.getFileName()));
        }
        assertThat(BrokenGateway.fetch(program, ReleaseRecorder.DOWNLOADED_BYTES, 2000)
                        .status())
                .isOne();
        assertThat(part).hasBinaryContent(BrokenGateway.content(2000));
    }

    private static void assertHolds(String fixture, Facts today) throws IOException {
        assertThat(Files.readAllLines(FIXTURES.resolve(fixture)))
                .isNotEmpty()
                .filteredOn(fact -> !today.lines().contains(fact))
                .as("facts of 0.1.0, in %s, that do not hold", fixture)
                .isEmpty();
    }
}
