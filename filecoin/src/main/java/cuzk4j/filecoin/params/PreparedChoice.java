package cuzk4j.filecoin.params;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Which prepared key a circuit has.
 *
 * @param file the first that is usable
 * @param passedOver what is wrong with each file before it, in a sentence that names the file
 */
public record PreparedChoice(Optional<Path> file, List<String> passedOver) {
    public static final PreparedChoice NONE = new PreparedChoice(Optional.empty(), List.of());

    public PreparedChoice {
        passedOver = List.copyOf(passedOver);
    }
}
