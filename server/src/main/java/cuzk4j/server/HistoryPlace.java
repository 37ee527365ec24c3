package cuzk4j.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import cuzk4j.protocol.Address;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a daemon's history lies. */
final class HistoryPlace {
    private HistoryPlace() {}

    /** systemd's state directory, or else the user's. As XDG asks, an empty or relative variable counts as unset. */
    static Path directory(Function<String, @Nullable String> environment) {
        Function<String, Optional<Path>> variable = name ->
                Optional.ofNullable(environment.apply(name)).map(Path::of).filter(Path::isAbsolute);
        return variable.apply("STATE_DIRECTORY")
                .map(list -> Path.of(list.toString().split(":", -1)[0]))
                .or(() -> variable.apply("XDG_STATE_HOME").map(state -> state.resolve("cuzk4j")))
                .orElseGet(() -> variable.apply("HOME")
                        .orElse(Path.of(System.getProperty("user.home")))
                        .resolve(".local/state/cuzk4j"));
    }

    /** A daemon is known by its first address, which no two have at once. The digits tell apart those that look alike. */
    static Path file(Path directory, Address address) {
        String text = address.toString();
        return directory.resolve("history-%s-%s.sqlite"
                .formatted(text.replaceAll("[^\\w.]+", "-"), Hashing.crc32().hashString(text, UTF_8)));
    }
}
