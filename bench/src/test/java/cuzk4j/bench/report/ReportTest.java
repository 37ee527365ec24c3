package cuzk4j.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
    private static final String HOSTILE = "</td><script>alert('x')</script>\033[2J";

    @TempDir
    Path directory;

    @Test
    void comparesRunsOfTheSameTitleStageByStage() {
        String table =
                Comparison.of(report(run("porep", 10), run("snap", 1)), report(run("wpost", 1), run("porep", 8)));
        assertThat(table)
                .containsPattern("stage ntt +5.00 s +4.00 s +-20.0%")
                .contains("snap, concurrency 2: only in the first", "wpost, concurrency 2: only in the second");
    }

    @Test
    void aFailedRunShowsAsFailedInEveryForm() throws IOException {
        Run failed = run("porep", 8).failed("no <memory>");
        Path file = directory.resolve("run.json");
        report(failed).writeJson(file);

        assertThat(Report.read(file).runs()).containsExactly(failed);
        assertThat(failed.text()).containsPattern("FAILED +no <memory>");
        assertThat(HtmlReport.render(report(failed))).contains("<b>Failed:</b> no &lt;memory&gt;");
        assertThat(Comparison.of(report(run("porep", 10)), report(failed))).containsPattern("second FAILED +no <m");
        assertThat(Comparison.of(report(failed, run("snap", 1)), report(run("snap", 1))))
                .containsPattern("first FAILED +no <m");
    }

    @Test
    void aFileWithoutAFormatOpensAndALaterFormatIsRefused() throws IOException {
        String rest = """
                "command": "c", "host": "h", "memory": [],
                "runs": [{"series": "s", "concurrency": 1, "figures": [], "stages": [], "notes": {}, "spans": []}]}""";
        Path file = Files.writeString(directory.resolve("run.json"), "{" + rest);
        assertThat(Report.read(file).memoryOf()).isEqualTo("the bench process");
        assertThat(Report.read(file).runs().getFirst().failure()).isNull();

        Files.writeString(file, "{\"format\": 2, " + rest);
        assertThatIOException().isThrownBy(() -> Report.read(file)).withMessageContaining("has format 2");
    }

    @Test
    void survivesItsJson() throws IOException {
        Report report = report(run(HOSTILE, 3));
        report.writeJson(directory.resolve("run.json"));
        assertThat(Report.read(directory.resolve("run.json"))).isEqualTo(report);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "{}", "[1]", "{\"command\":\"\",\"host\":\"\",\"memory\":[],\"runs\":[null]}"})
    void otherJsonIsRefusedByName(String content) throws IOException {
        Path file = Files.writeString(directory.resolve("other.json"), content);
        assertThatIOException().isThrownBy(() -> Report.read(file)).withMessageContaining("other.json is not a report");
    }

    @Test
    void foreignTextStaysText() {
        Run run = run(HOSTILE, 3);
        assertThat(HtmlReport.render(report(run)))
                .doesNotContain("<script")
                .contains("&lt;script&gt;", "<rect", "<polyline");
        assertThat(run.text()).doesNotContain("\033");
    }

    private static Run run(String name, double seconds) {
        return new Run(
                name,
                2,
                List.of(Figure.seconds(Run.SUSTAINED, seconds)),
                List.of(Figure.seconds("ntt", seconds / 2)),
                Map.of("cards", name),
                List.of(new Run.Span(name, name, 0, seconds)));
    }

    private static Report report(Run... runs) {
        return new Report(
                Report.FORMAT,
                HOSTILE,
                HOSTILE,
                List.of(runs),
                HOSTILE,
                List.of(new Report.MemorySample(0.5, 1 << 30)));
    }
}
