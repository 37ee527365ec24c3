package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
    @TempDir
    Path directory;

    @Test
    void aHealthyHostProvesASample() {
        assertThat(Cli.proving("doctor", "--size", "2k", "--kinds", "wpost", "--prove")
                        .succeeded())
                .contains("proves the known answer", "resident", "its proof verifies")
                .doesNotContain("FAIL");
    }

    @Test
    void everyUnusableFileHasItsRemedy() {
        Cli result = Cli.run(
                "doctor", "--size", "2k", "--kinds", "wpost,winning", "--backend", "cpu", "--params", Cli.parameters());
        result.failed(1, "2 checks failed");
        assertThat(result.out())
                .containsSubsequence(
                        "does not hold Filecoin's key",
                        "fetch-params 2k --kinds wpost",
                        "is missing",
                        "fetch-params 2k --kinds winning");
    }

    @Test
    void aBadValueIsShownWithItsLine() throws IOException {
        Path config = Files.writeString(directory.resolve("cuzk.toml"), "[memory]\ntotal_budget = \"lots\"\n");
        Cli result = Cli.run("doctor", "-c", config);
        result.failed(1, "1 check failed");
        assertThat(result.out()).contains("cuzk.toml:2", "lots");
    }
}
