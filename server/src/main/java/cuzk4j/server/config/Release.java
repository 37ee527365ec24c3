package cuzk4j.server.config;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The version that the build wrote into a resource. */
public final class Release {
    private static final String VERSION = read();

    private Release() {}

    public static String version() {
        return VERSION;
    }

    private static String read() {
        try {
            return Resources.toString(Resources.getResource(Release.class, "version.txt"), StandardCharsets.UTF_8)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
