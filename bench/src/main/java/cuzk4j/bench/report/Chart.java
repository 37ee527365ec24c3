package cuzk4j.bench.report;

import com.google.common.html.HtmlEscapers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Draws line charts and waterfalls as inline SVG, each with its legend. */
final class Chart {
    private static final List<String> COLOURS = List.of(
            "#4e79a7", "#f28e2b", "#59a14f", "#e15759", "#b07aa1", "#76b7b2", "#edc948", "#ff9da7", "#9c755f",
            "#bab0ac");
    private static final int WIDTH = 960;
    private static final int TOP = 22;
    private static final int RIGHT = 24;
    private static final int BOTTOM = 38;
    private static final int LINE_CHART_LEFT = 60;
    private static final int LINE_CHART_HEIGHT = 200;
    private static final int MOST_MARKERS = 24;
    private static final int WATERFALL_LEFT = 170;
    private static final int ROW_HEIGHT = 14;
    private static final int MOST_ROWS = 200;

    record Point(double x, double y) {}

    private final StringBuilder svg = new StringBuilder();
    private final List<String> legend = new ArrayList<>();
    private final int left;
    private final int height;
    private final double maxX;

    private Chart(int left, int height, double maxX, double leastStep, String labelX) {
        this.left = left;
        this.height = height;
        this.maxX = maxX > 0 ? maxX : 1;
        for (double tick : ticks(this.maxX, leastStep)) {
            add("<line x1='%1$.1f' x2='%1$.1f' y1='%2$d' y2='%3$d'/>", x(tick), TOP, TOP + height);
            text(x(tick), TOP + height + 15, "middle", number(tick));
        }
        text(x(this.maxX / 2), TOP + height + 33, "middle", labelX);
    }

    /** One line for each named series, with both axes starting at zero. */
    static String lines(Map<String, List<Point>> series, String labelX, String labelY) {
        List<Point> all = series.values().stream().flatMap(List::stream).toList();
        double maxY = 1.1
                * all.stream().mapToDouble(Point::y).filter(y -> y > 0).max().orElse(1);
        double maxX = all.stream().mapToDouble(Point::x).max().orElse(1);
        boolean whole = all.stream().allMatch(point -> point.x() == Math.rint(point.x()));
        Chart chart = new Chart(LINE_CHART_LEFT, LINE_CHART_HEIGHT, maxX, whole ? 1 : 0, labelX);
        chart.text(chart.left, TOP - 9, "start", labelY);
        for (double tick : ticks(maxY, 0)) {
            double y = chart.y(tick / maxY);
            chart.add("<line x1='%1$d' x2='%2$d' y1='%3$.1f' y2='%3$.1f'/>", chart.left, WIDTH - RIGHT, y);
            chart.text(chart.left - 6, y + 4, "end", number(tick));
        }
        series.forEach((name, points) -> chart.line(name, points, maxY));
        return chart.html();
    }

    private void line(String name, List<Point> points, double maxY) {
        String colour = colour(name);
        add("<polyline stroke='%s' points='", colour);
        points.forEach(point -> add("%.1f,%.1f ", x(point.x()), y(point.y() / maxY)));
        add("'/>");
        if (points.size() <= MOST_MARKERS) {
            for (Point point : points) {
                add(
                        "<circle cx='%.1f' cy='%.1f' r='4' fill='%s'><title>%s</title></circle>",
                        x(point.x()), y(point.y() / maxY), colour, number(point.y()));
            }
        }
    }

    /** One bar for each span, in rows that keep the order in which they first appear. */
    static String waterfall(List<Run.Span> spans) {
        List<String> allRows = spans.stream().map(Run.Span::row).distinct().toList();
        List<String> rows = allRows.subList(0, Math.min(allRows.size(), MOST_ROWS));
        List<Run.Span> shown =
                spans.stream().filter(span -> rows.contains(span.row())).toList();
        double end = shown.stream().mapToDouble(Run.Span::end).max().orElse(1);
        String cut =
                rows.size() < allRows.size() ? " (the first %d of %d rows)".formatted(MOST_ROWS, allRows.size()) : "";
        Chart chart = new Chart(WATERFALL_LEFT, rows.size() * ROW_HEIGHT, end, 0, "seconds" + cut);
        for (int row = 0; row < rows.size(); row++) {
            chart.text(chart.left - 6, TOP + row * ROW_HEIGHT + 11, "end", rows.get(row));
        }
        shown.forEach(span -> chart.bar(span, rows.indexOf(span.row())));
        return chart.html();
    }

    private void bar(Run.Span span, int row) {
        add(
                "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'><title>%s: %s s</title></rect>",
                x(span.start()),
                TOP + row * ROW_HEIGHT + 1,
                Math.max(0.5, x(span.end()) - x(span.start())),
                ROW_HEIGHT - 2,
                colour(span.stage()),
                escape(span.stage()),
                number(span.end() - span.start()));
    }

    private String colour(String name) {
        if (!legend.contains(name)) {
            legend.add(name);
        }
        return COLOURS.get(legend.indexOf(name) % COLOURS.size());
    }

    private double x(double value) {
        return left + value / maxX * (WIDTH - RIGHT - left);
    }

    private double y(double share) {
        return TOP + (1 - share) * height;
    }

    private void text(double x, double y, String anchor, String text) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, escape(text));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values));
    }

    private String html() {
        String keys = legend.stream()
                .map(name -> "<span><i style='background:%s'></i>%s</span>".formatted(colour(name), escape(name)))
                .collect(Collectors.joining());
        return "<p class='legend'>%s</p><svg viewBox='0 0 %s %s' role='img'>%s</svg>\n"
                .formatted(keys, WIDTH, TOP + height + BOTTOM, svg);
    }

    /** Up to ten multiples of 1, 2 or 5 times a power of ten. */
    private static List<Double> ticks(double max, double leastStep) {
        double power = Math.pow(10, Math.floor(Math.log10(max)));
        double step = Math.max(leastStep, power / (max / power < 2 ? 5 : max / power < 4 ? 2 : 1));
        List<Double> ticks = new ArrayList<>();
        for (int i = 0; i * step <= max * 1.0001; i++) {
            ticks.add(i * step);
        }
        return ticks;
    }

    private static String number(double value) {
        return new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    static String escape(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }
}
