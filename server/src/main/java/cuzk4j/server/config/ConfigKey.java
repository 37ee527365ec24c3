package cuzk4j.server.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.tomlj.TomlArray;
import org.tomlj.TomlTable;

/**
 * A configuration key, with the readers for each type of value.
 *
 * @param reader turns a TOML value into the setting, or throws an {@link IllegalArgumentException} that says why not
 * @param live whether a reload applies it
 */
record ConfigKey<T>(String name, Function<Object, T> reader, boolean live) {
    static String text(Object value) {
        if (value instanceof String text) {
            return text;
        }
        throw expected("text in quotes", value);
    }

    static Path path(Object value) {
        return Path.of(text(value));
    }

    static boolean flag(Object value) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        throw expected("true or false", value);
    }

    static int count(Object value) {
        if (value instanceof Long number && number >= 0 && number <= Integer.MAX_VALUE) {
            return number.intValue();
        }
        throw expected("a whole number from 0 to " + Integer.MAX_VALUE, value);
    }

    static long size(Object value) {
        return Quantities.bytes(value instanceof Long number ? number.toString() : text(value));
    }

    /** Bytes a second, with or without the "/s". */
    static long rate(Object value) {
        return size(value instanceof String text ? text.replaceFirst("(?i)\\s*/\\s*s\\s*$", "") : value);
    }

    static Duration duration(Object value) {
        return Quantities.duration(value instanceof Long number ? number.toString() : text(value));
    }

    static <T> List<T> list(Object value, Function<Object, T> item) {
        if (value instanceof TomlArray array) {
            return array.toList().stream().map(item).toList();
        }
        throw expected("a list in square brackets", value);
    }

    static IllegalArgumentException expected(String what, Object value) {
        String found = switch (value) {
            case String text -> "the text \"" + text + "\"";
            case TomlArray _ -> "a list";
            case TomlTable _ -> "a table";
            default -> value.toString();
        };
        return new IllegalArgumentException("expected " + what + ", but found " + found);
    }
}
