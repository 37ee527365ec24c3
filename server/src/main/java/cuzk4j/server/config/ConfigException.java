package cuzk4j.server.config;

/** A configuration that cannot be used. The message has one line for each problem, starting with its place. */
public final class ConfigException extends IllegalArgumentException {
    ConfigException(String message) {
        super(message);
    }

    ConfigException(String message, Throwable cause) {
        super(message, cause);
    }
}
