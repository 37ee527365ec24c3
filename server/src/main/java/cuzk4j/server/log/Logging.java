package cuzk4j.server.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.core.spi.ContextAwareBase;
import cuzk4j.server.config.Config;
import cuzk4j.server.config.LogFilter;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Sends the log to standard error, a line at a time. Logback finds this class as a service, so nothing reaches
 * standard output even before it is configured.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String UNFILTERED = "cuzk4j.ready";

    /** Takes the level and the format from the configuration. As in cuzk, {@code RUST_LOG} overrides the level. */
    public static void configure(Config config) {
        configure(config.logFilter(), config.logsJson());
    }

    /** Logs plain text at a level, or by a filter, unless {@code RUST_LOG} overrides it. */
    public static void configure(String filter) {
        configure(LogFilter.parse(filter), false);
    }

    private static void configure(LogFilter filter, boolean json) {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        String override = System.getenv().getOrDefault("RUST_LOG", "");
        try {
            apply(context, override.isBlank() ? filter : LogFilter.parse(override), json);
        } catch (IllegalArgumentException e) {
            apply(context, filter, json);
            context.getLogger(Logging.class).warn("RUST_LOG is ignored: {}", e.getMessage());
        }
    }

    /** A logger whose information is shown at every level. */
    public static org.slf4j.Logger unfiltered() {
        return LoggerFactory.getLogger(UNFILTERED);
    }

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        apply(context, LogFilter.parse("warn"), false);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static void apply(LoggerContext context, LogFilter filter, boolean json) {
        context.getLoggerList().stream()
                .filter(logger -> !logger.getName().equals(Logger.ROOT_LOGGER_NAME))
                .forEach(logger -> logger.setLevel(null));
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.WARN);
        LogAppender appender = new LogAppender(json);
        appender.setContext(context);
        appender.start();
        root.detachAndStopAllAppenders();
        root.addAppender(appender);
        filter.levels().forEach((name, level) -> context.getLogger(name).setLevel(level));
        context.getLogger(UNFILTERED).setLevel(Level.INFO);
    }
}
