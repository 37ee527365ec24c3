package cuzk4j.bench.report;

import cuzk4j.command.terminal.Table;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two reports side by side, figure by figure and stage by stage. */
public final class Comparison {
    private static final String ABSENT = "-";

    private final Table table = new Table();

    private Comparison() {}

    /** Pairs runs by title; two reports of a single run each are paired whatever their titles. */
    public static String of(Report before, Report after) {
        Comparison comparison = new Comparison();
        if (before.runs().size() == 1 && after.runs().size() == 1) {
            comparison.add(before.runs().getFirst(), after.runs().getFirst());
        } else {
            comparison.addByTitle(before.runs(), after.runs());
        }
        return comparison.table.toString();
    }

    private void addByTitle(List<Run> before, List<Run> after) {
        for (Run first : before) {
            twin(first, after).ifPresentOrElse(second -> add(first, second), () -> addAlone(first, "first"));
        }
        after.stream().filter(second -> twin(second, before).isEmpty()).forEach(second -> addAlone(second, "second"));
    }

    private void addAlone(Run run, String file) {
        table.row(run.title() + ": only in the " + file + " file");
        addFailure(run, file);
    }

    private void addFailure(Run run, String file) {
        Optional.ofNullable(run.failure()).ifPresent(reason -> table.row("", "the " + file + " FAILED", reason));
    }

    private static Optional<Run> twin(Run run, List<Run> others) {
        return others.stream()
                .filter(other -> other.title().equals(run.title()))
                .findFirst();
    }

    private void add(Run before, Run after) {
        table.row(Stream.of(before.title(), after.title()).distinct().collect(Collectors.joining(" against ")));
        addFailure(before, "first");
        addFailure(after, "second");
        table.row("", "", "first", "second", "change");
        addFigures("", before.figures(), after.figures());
        addFigures("stage ", before.stages(), after.stages());
        Set<String> notes = new LinkedHashSet<>(before.notes().keySet());
        notes.addAll(after.notes().keySet());
        for (String name : notes) {
            String first = before.notes().getOrDefault(name, ABSENT);
            String second = after.notes().getOrDefault(name, ABSENT);
            table.row("", name, first.equals(second) ? "same" : first + " | " + second);
        }
    }

    private void addFigures(String prefix, List<Figure> before, List<Figure> after) {
        Set<String> names = new LinkedHashSet<>();
        Stream.concat(before.stream(), after.stream()).map(Figure::name).forEach(names::add);
        for (String name : names) {
            Optional<Figure> first = named(name, before);
            Optional<Figure> second = named(name, after);
            table.row(
                    "",
                    prefix + name,
                    first.map(Figure::text).orElse(ABSENT),
                    second.map(Figure::text).orElse(ABSENT),
                    first.flatMap(from -> second.map(to -> change(from, to))).orElse(""));
        }
    }

    private static Optional<Figure> named(String name, List<Figure> figures) {
        return figures.stream().filter(figure -> figure.name().equals(name)).findFirst();
    }

    private static String change(Figure from, Figure to) {
        return from.value() == 0 ? "" : String.format(Locale.ROOT, "%+.1f%%", 100 * (to.value() / from.value() - 1));
    }
}
