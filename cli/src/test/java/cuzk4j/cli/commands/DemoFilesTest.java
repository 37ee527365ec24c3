package cuzk4j.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DemoFilesTest {
    private static final CircuitId ID = CircuitId.parse("wpost-2k");

    private final StringWriter said = new StringWriter();

    @TempDir
    Path directory;

    @Test
    void onlyThePlainKeyIsMadeAndOnlyOnce() throws IOException {
        for (int run = 0; run < 2; run++) {
            ParameterStore store =
                    DemoFiles.keep(ID, directory, new PrintWriter(said, true)).orElseThrow();
            assertThat(store.problem(ID)).isEmpty();
            assertThat(store.prepared(ID).file()).isEmpty();
        }
        assertThat(said.toString()).containsOnlyOnce("keeping");
    }
}
