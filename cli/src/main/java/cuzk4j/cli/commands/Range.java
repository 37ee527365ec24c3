package cuzk4j.cli.commands;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rows or variables from {@code from} up to, but without, {@code to}. */
public record Range(int from, int to) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9})\\.\\.(\\d{1,9})");

    public static Range parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
            throw new IllegalArgumentException("'" + text + "' is not a range; write FROM..TO, as in 100..110");
        }
        return new Range(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }
}
