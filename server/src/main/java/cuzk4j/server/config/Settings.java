package cuzk4j.server.config;

import cuzk4j.support.IoText;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;

/** The values that a file and the command line gave, each checked and with the place that it came from. */
final class Settings {
    private static final Pattern UNEXPANDED = Pattern.compile("^(unix:(//)?)?~|\\$[{\\w]");
    private static final Pattern QUOTED = Pattern.compile("^[\"'“‘]");
    private static final Pattern UNQUOTED = Pattern.compile("^[^#=]*=\\s*\\[?\\s*[^\"'\\s\\[{]");

    private record Entry(Object value, String place) {}

    private final Map<ConfigKey<?>, Entry> entries = new HashMap<>();
    private final List<Config.Note> notes = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    void readFile(Path file) {
        String text = text(file);
        TomlParseResult toml = Toml.parse(text);
        if (toml.hasErrors()) {
            throw new ConfigException(toml.errors().stream()
                    .map(error -> file + ":" + error.position().line() + ": " + error.getMessage()
                            + advice(text, error.position().line()))
                    .collect(Collectors.joining("\n")));
        }
        readTable(file, "", toml);
    }

    /**
     * A value from the command line needs no quotes: it is text if the key takes that, and otherwise TOML. It may have
     * the quotes that it has in a file. A shell strips those within a list too, so that may be bare words, with or
     * without the brackets.
     */
    void override(String name, String typed) {
        ConfigKey<?> key = ConfigKeys.byName().get(name);
        if (key == null) {
            problems.add("command line: unknown key " + name + suggestion(name));
            return;
        }
        String text = toml(typed)
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .orElse(typed);
        if (QUOTED.matcher(text).find() && problem(key, text).isEmpty()) {
            problems.add(
                    "command line: " + name + ": the quotes in " + typed + " do not enclose one text; leave them out");
            return;
        }
        Object value = text;
        if (problem(key, text).isPresent()) {
            boolean takesList = problem(key, toml("[]").orElseThrow()).isEmpty();
            value = (takesList && !text.isBlank() ? list(text) : toml(text)).orElse(text);
        }
        accept(key, value, "command line");
    }

    void warn(String text) {
        notes.add(new Config.Note(true, text));
    }

    /** Records a problem that lies between keys, at the place of one of them. */
    void reject(ConfigKey<?> key, String problem) {
        Entry entry = entries.get(key);
        problems.add((entry == null ? "" : entry.place() + ": ") + key.name() + ": " + problem);
    }

    /** Reports all problems together, so that one edit can fix them. */
    void requireValid() {
        if (!problems.isEmpty()) {
            throw new ConfigException(String.join("\n", problems));
        }
    }

    <T> Optional<T> get(ConfigKey<T> key) {
        return Optional.ofNullable(entries.get(key)).map(entry -> key.reader().apply(entry.value()));
    }

    /** These values, but with the given keys as the other settings have them, and with their notes. */
    Settings with(Collection<ConfigKey<?>> keys, Settings other) {
        Settings merged = new Settings();
        merged.entries.putAll(entries);
        keys.forEach(key -> merged.entries.compute(key, (_, _) -> other.entries.get(key)));
        merged.notes.addAll(other.notes);
        return merged;
    }

    List<Config.Note> notes() {
        return notes.stream().distinct().toList();
    }

    private static String text(Path file) {
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new ConfigException(file + ": not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new ConfigException(file + ": cannot be read: " + IoText.reason(e), e);
        }
    }

    private void readTable(Path file, String prefix, TomlTable table) {
        List<String> inFileOrder = table.keySet().stream()
                .sorted(Comparator.comparingInt(name -> line(table, name)))
                .toList();
        for (String leaf : inFileOrder) {
            String name = prefix + leaf;
            String place = file + ":" + line(table, leaf);
            Object value = Objects.requireNonNull(table.get(List.of(leaf)));
            ConfigKey<?> key = ConfigKeys.byName().get(name);
            if (key != null) {
                accept(key, value, place);
            } else if (value instanceof TomlTable section) {
                readTable(file, name + ".", section);
            } else {
                warn(place + ": unknown key " + name + " is ignored" + suggestion(name));
            }
        }
    }

    private static Optional<Object> toml(String value) {
        TomlParseResult toml = Toml.parse("value = " + value);
        return toml.hasErrors() ? Optional.empty() : Optional.ofNullable(toml.get("value"));
    }

    private static Optional<Object> list(String text) {
        String items = text.strip().replaceFirst("(?s)^\\[(.*)]$", "$1");
        return toml("[" + items + "]").or(() -> toml("[" + items.replaceAll("[^,\\s]+", "'$0'") + "]"));
    }

    private static Optional<String> problem(ConfigKey<?> key, Object value) {
        try {
            Objects.requireNonNull(key.reader().apply(value));
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** The parser's own words list the tokens that it expected, which tells few people that quotes are missing. */
    private static String advice(String text, int line) {
        return text.lines().skip(line - 1L).limit(1).anyMatch(UNQUOTED.asPredicate())
                ? " (text, sizes and durations need straight quotes, as in \"64GiB\")"
                : "";
    }

    private static String suggestion(String unknown) {
        return "; did you mean " + Spelling.nearest(unknown, ConfigKeys.byName().keySet()) + "?";
    }

    private static int line(TomlTable table, String name) {
        return Objects.requireNonNull(table.inputPositionOf(List.of(name))).line();
    }

    private void accept(ConfigKey<?> key, Object value, String place) {
        if (value instanceof String text && text.isBlank() && ConfigKeys.BLANK_IS_UNSET.contains(key)) {
            entries.remove(key);
            return;
        }
        Optional<String> problem = problem(key, value);
        if (problem.isPresent()) {
            problems.add(place + ": " + key.name() + ": " + problem.get());
            return;
        }
        if (value instanceof String text && UNEXPANDED.matcher(text).find()) {
            warn(place + ": " + key.name() + ": neither ~ nor a variable is expanded in \"" + text
                    + "\"; write the whole path");
        }
        entries.put(key, new Entry(value, place));
        String reason = ConfigKeys.needless().get(key);
        if (reason != null) {
            notes.add(new Config.Note(false, place + ": " + key.name() + " is not needed: " + reason));
        }
    }
}
