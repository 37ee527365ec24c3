package cuzk4j.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoFilesTest {
    private static final CircuitId ID = CircuitId.parse("wpost-2k");

    private final StringWriter said = new StringWriter();

    @TempDir
    Path directory;

    @Test
    void aCacheWithOnlyThePlainKeyGainsThePreparedOneOnce() throws IOException {
        assertThat(keep(false).prepared(ID).file()).isEmpty();
        assertThat(keep(true).prepared(ID).file()).isPresent();
        keep(true);
        assertThat(said.toString().lines().filter(line -> line.startsWith("keeping")))
                .hasSize(2);
    }

    private ParameterStore keep(boolean prepared) throws IOException {
        return DemoFiles.keep(ID, prepared, directory, new PrintWriter(said, true))
                .orElseThrow();
    }
}
