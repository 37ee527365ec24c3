package cuzk4j.support;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps a caller's text from acting on a terminal, or on a script that reads lines. */
public final class Text {
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cs}]");

    private Text() {}

    /** Spells out line breaks, terminal escapes and direction marks as Java's Unicode escapes. */
    public static String oneLine(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        "\\u%04x".formatted(match.group().codePointAt(0))));
    }

    /** A word of a command, as a shell needs it. */
    public static String shellWord(Object word) {
        String text = word.toString();
        return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
