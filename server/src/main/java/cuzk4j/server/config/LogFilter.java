package cuzk4j.server.config;

import ch.qos.logback.classic.Level;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * A level, or a filter in the syntax of {@code RUST_LOG}, such as {@code warn,cuzk_core=debug}.
 *
 * @param levels by logger name
 */
public record LogFilter(Map<String, Level> levels) {
    private static final String OURS = "cuzk4j";

    private static final Map<String, Level> LEVELS = Map.of(
            "off", Level.OFF,
            "error", Level.ERROR,
            "warn", Level.WARN,
            "warning", Level.WARN,
            "info", Level.INFO,
            "debug", Level.DEBUG,
            "trace", Level.TRACE);

    /**
     * A bare level is for our own loggers only, since Netty's debug output would bury them. cuzk's crates have no
     * counterparts one by one, so the most verbose of their levels stands for all of ours. Any other target is taken
     * as a Java logger's name, which makes those of Rust libraries harmless.
     */
    public static LogFilter parse(String text) {
        Map<String, Level> levels = new HashMap<>();
        Level bare = Level.INFO;
        for (String directive : text.strip().split("\\s*,\\s*", -1)) {
            int equals = directive.lastIndexOf('=');
            if (equals >= 0) {
                String target = directive.substring(0, equals).strip();
                levels.merge(logger(target), level(directive.substring(equals + 1)), LogFilter::moreVerbose);
            } else if (directive.startsWith("cuzk")) {
                levels.put(logger(directive), Level.TRACE);
            } else if (!directive.isEmpty()) {
                bare = level(directive);
            }
        }
        levels.putIfAbsent(OURS, bare);
        return new LogFilter(Map.copyOf(levels));
    }

    private static String logger(String target) {
        return target.startsWith("cuzk") && !target.startsWith(OURS) ? OURS : target;
    }

    private static Level level(String name) {
        Level level = LEVELS.get(name.strip().toLowerCase(Locale.ROOT));
        if (level == null) {
            throw new IllegalArgumentException(
                    "'" + name + "' is not a log level; use error, warn, info, debug, trace or off");
        }
        return level;
    }

    private static Level moreVerbose(Level a, Level b) {
        return a.isGreaterOrEqual(b) ? b : a;
    }
}
