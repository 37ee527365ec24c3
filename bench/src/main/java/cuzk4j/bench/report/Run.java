package cuzk4j.bench.report;

import cuzk4j.command.terminal.Table;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One measurement under one set of conditions.
 *
 * @param series what was measured and how, but for the concurrency; the runs of a series make one throughput curve
 * @param concurrency the calls kept in flight, or 0 where that has no meaning
 * @param stages the time that a job spent in each stage
 * @param notes what is not a number, such as a digest
 * @param spans the waterfall
 * @param failure why the measurement failed, or null
 */
public record Run(
        String series,
        int concurrency,
        List<Figure> figures,
        List<Figure> stages,
        Map<String, String> notes,
        List<Span> spans,
        @Nullable String failure) {
    /** The figure from which the throughput curve is drawn. */
    public static final String SUSTAINED = "sustained, per job";

    /** A stretch of one row of the waterfall, in seconds from the start of the run. */
    public record Span(String row, String stage, double start, double end) {}

    public Run {
        Objects.requireNonNull(series, "a run has no series");
        figures = List.copyOf(figures);
        stages = List.copyOf(stages);
        notes = Collections.unmodifiableMap(new LinkedHashMap<>(notes));
        spans = List.copyOf(spans);
    }

    /** A run that succeeded. */
    public Run(
            String series,
            int concurrency,
            List<Figure> figures,
            List<Figure> stages,
            Map<String, String> notes,
            List<Span> spans) {
        this(series, concurrency, figures, stages, notes, spans, null);
    }

    /** A run with figures and notes alone. */
    public static Run of(String series, List<Figure> figures, Map<String, String> notes) {
        return new Run(series, 0, figures, List.of(), notes, List.of());
    }

    /** The same run, with whatever it measured, marked as failed. */
    public Run failed(String reason) {
        return new Run(series, concurrency, figures, stages, notes, spans, reason);
    }

    public Run withNotes(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(notes);
        all.putAll(more);
        return new Run(series, concurrency, figures, stages, all, spans, failure);
    }

    public String title() {
        return concurrency == 0 ? series : series + ", concurrency " + concurrency;
    }

    public Optional<Figure> figure(String name) {
        return figures.stream().filter(figure -> figure.name().equals(name)).findFirst();
    }

    /** The title, and under it one line for each figure, stage and note. */
    public String text() {
        Table table = new Table().row(title());
        if (failure != null) {
            table.row("", "FAILED", failure);
        }
        figures.forEach(figure -> table.row("", figure.name(), figure.text()));
        stages.forEach(stage -> table.row("", "stage " + stage.name(), stage.text()));
        notes.forEach((name, note) -> table.row("", name, note));
        return table.toString();
    }
}
