package cuzk4j.bench.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.bench.report.Figure;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.groth16.backend.CardId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class NeighbourProcessTest {
    /** Has 7 bytes to take, and notes its orders. */
    private static final String STAND_IN = """
            echo 0; free=7
            while read -r order; do
              echo "$order" >>"$0"
              if [ "$order" = take ]; then echo $free; free=0; else echo 0; free=7; fi
            done""";

    @Test
    void greedBeginsWithTheCardFullAndEndsWithItFree(@TempDir Path directory) throws IOException {
        Path orders = directory.resolve("orders");
        try (NeighbourProcess neighbour = new NeighbourProcess(List.of("sh", "-c", STAND_IN, orders.toString()));
                MemoryHog hog = new MemoryHog(neighbour)) {
            assertThat(Files.readAllLines(orders)).startsWith("take");
            assertThat(hog.finish()).contains(Figure.bytes("neighbour, most taken", 7));
            assertThat(Files.readAllLines(orders)).endsWith("free");
        }
    }

    @Test
    void aNeighbourWithoutACardSaysSo() {
        assertThatThrownBy(() -> new NeighbourProcess(NeighbourMain.command(CardId.numbered(999), 0)))
                .isInstanceOf(CommandFailure.class)
                .hasMessageStartingWith("the neighbour failed: ")
                .hasMessageNotContaining("Exception");
    }
}
