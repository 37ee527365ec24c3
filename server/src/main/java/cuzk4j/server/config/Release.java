package cuzk4j.server.config;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The version and the commit that the build wrote into a resource. */
public final class Release {
    private static final List<String> WORDS = List.of(read().split(" ", -1));

    private Release() {}

    public static String version() {
        return WORDS.getFirst();
    }

    /** Its short hash, with {@code -dirty} if the sources differed from it, or {@code unknown} without git. */
    public static String commit() {
        return WORDS.getLast();
    }

    private static String read() {
        try {
            return Resources.toString(Resources.getResource(Release.class, "release.txt"), StandardCharsets.UTF_8)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
