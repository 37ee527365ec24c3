package cuzk4j.server.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.support.Text;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints a log event as text or as JSON. Messages quote callers' text, which must never pass for a line of its own. */
final class LogAppender extends UnsynchronizedAppenderBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final boolean json;

    LogAppender(boolean json) {
        this.json = json;
    }

    @Override
    protected void append(ILoggingEvent event) {
        System.err.writeBytes(format(event).getBytes(StandardCharsets.UTF_8));
        System.err.flush();
    }

    String format(ILoggingEvent event) {
        return json ? asJson(event) : asText(event);
    }

    private static String asText(ILoggingEvent event) {
        String line = "%s %5s %s\n"
                .formatted(
                        TIME.format(event.getInstant()),
                        event.getLevel(),
                        Text.oneLine(String.valueOf(event.getFormattedMessage())));
        return line
                + stackTrace(event)
                        .lines()
                        .map(frame -> "    " + Text.oneLine(frame.strip()) + "\n")
                        .collect(Collectors.joining());
    }

    private static String asJson(ILoggingEvent event) {
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("timestamp", TIME.format(event.getInstant()))
                .put("level", event.getLevel().toString())
                .put("target", event.getLoggerName())
                .put("message", event.getFormattedMessage());
        if (event.getThrowableProxy() != null) {
            line.put("stack_trace", stackTrace(event));
        }
        return line + "\n";
    }

    private static String stackTrace(ILoggingEvent event) {
        IThrowableProxy cause = event.getThrowableProxy();
        return cause == null ? "" : ThrowableProxyUtil.asString(cause);
    }
}
