package cuzk4j.bench.report;

import static cuzk4j.bench.report.Chart.escape;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A report as one page: the throughput curves, memory over time, and each run with its waterfall. */
final class HtmlReport {
    private static final double SECONDS_AN_HOUR = 3600;
    private static final double GIB = 1L << 30;
    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>cuzk4j bench</title>
            <style>
              :root { color-scheme: light dark; }
              body { font: 14px/1.45 system-ui, sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em; }
              h2 { margin: 1.6em 0 .4em; border-bottom: 1px solid #8886; }
              code, td { overflow-wrap: anywhere; }
              .tables { display: flex; flex-wrap: wrap; gap: 0 4em; align-items: flex-start; }
              .failed { color: light-dark(#b42318, #ff8a80); overflow-wrap: anywhere; }
              caption { text-align: left; font-weight: 600; }
              th { text-align: left; font-weight: 400; padding-right: 2em; opacity: .75; white-space: nowrap; }
              td { font-variant-numeric: tabular-nums; }
              .legend { margin-bottom: 0; }
              .legend span { margin-right: 1.2em; white-space: nowrap; }
              .legend i { display: inline-block; width: .8em; height: .8em; margin-right: .35em; }
              svg text { font-size: 11px; fill: currentColor; }
              svg line { stroke: #8884; }
              svg polyline { fill: none; stroke-width: 2; }
            </style>
            <h1>cuzk4j bench</h1>
            """;

    private HtmlReport() {}

    static String render(Report report) {
        return HEAD
                + "<p><code>%s</code><br>%s</p>\n".formatted(escape(report.command()), escape(report.host()))
                + failures(report.runs())
                + throughput(report.runs())
                + memory(report)
                + report.runs().stream().map(HtmlReport::run).collect(Collectors.joining());
    }

    private static String failures(List<Run> runs) {
        return runs.stream()
                .filter(run -> run.failure() != null)
                .map(run -> "<p class='failed'><b>Failed:</b> %s</p>\n".formatted(escape(run.title())))
                .collect(Collectors.joining());
    }

    /** Each circuit has its own chart, since their speeds differ a hundredfold. A series begins with its circuit. */
    private static String throughput(List<Run> runs) {
        String charts = runs.stream()
                .collect(Collectors.groupingBy(
                        run -> run.series().replaceFirst(",.*", ""), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(HtmlReport::curves)
                .collect(Collectors.joining());
        return charts.isEmpty() ? "" : "<h2>Throughput</h2>" + charts;
    }

    private static String curves(List<Run> runs) {
        Map<String, List<Chart.Point>> curves = new LinkedHashMap<>();
        for (Run run : runs) {
            run.figure(Run.SUSTAINED)
                    .ifPresent(perJob -> curves.computeIfAbsent(run.series(), _ -> new ArrayList<>())
                            .add(new Chart.Point(run.concurrency(), SECONDS_AN_HOUR / perJob.value())));
        }
        curves.values().forEach(curve -> curve.sort(Comparator.comparingDouble(Chart.Point::x)));
        return curves.isEmpty() ? "" : Chart.lines(curves, "calls in flight", "jobs an hour");
    }

    private static String memory(Report report) {
        List<Chart.Point> points = report.memory().stream()
                .map(sample -> new Chart.Point(sample.seconds(), sample.bytes() / GIB))
                .toList();
        return points.isEmpty()
                ? ""
                : "<h2>Memory</h2>"
                        + Chart.lines(Map.of("resident memory of " + report.memoryOf(), points), "seconds", "GiB");
    }

    private static String run(Run run) {
        String notes = run.notes().entrySet().stream()
                .map(note -> row(note.getKey(), note.getValue()))
                .collect(Collectors.joining());
        String failure = run.failure();
        return "<h2>%s</h2>%s<div class='tables'>%s%s</div>\n%s"
                .formatted(
                        escape(run.title()),
                        failure == null ? "" : "<p class='failed'><b>Failed:</b> %s</p>".formatted(escape(failure)),
                        table("Figures", rows(run.figures()) + notes),
                        table("Stages, per job", rows(run.stages())),
                        run.spans().isEmpty() ? "" : Chart.waterfall(run.spans()));
    }

    private static String table(String caption, String rows) {
        return rows.isEmpty() ? "" : "<table><caption>%s</caption>%s</table>".formatted(caption, rows);
    }

    private static String rows(List<Figure> figures) {
        return figures.stream().map(figure -> row(figure.name(), figure.text())).collect(Collectors.joining());
    }

    private static String row(String name, String value) {
        return "<tr><th>%s</th><td>%s</td></tr>".formatted(escape(name), escape(value));
    }
}
