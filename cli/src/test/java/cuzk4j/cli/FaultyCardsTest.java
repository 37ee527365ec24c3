package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, each in a process of its own, on the driver of {@code faulty-cards.c}. */
@Tag("slow")
class FaultyCardsTest {
    private static final String THIRD_UUID = "GPU-02112233-4455-6677-8899-aabbccddeeff";

    @TempDir
    static Path directory;

    @BeforeAll
    static void buildDriver() throws Exception {
        Path source = Cli.ROOT.resolve("cli/src/test/resources/cuzk4j/cli/faulty-cards.c");
        Process gcc = new ProcessBuilder("gcc", "-shared", "-fPIC", "-o", driver().toString(), source.toString())
                .inheritIO()
                .start();
        assertThat(gcc.waitFor()).isZero();
    }

    @Test
    void doctorGivesEachCardItsOwnRemedy() throws Exception {
        Cli doctor =
                run(0, "doctor", "--size", "2k", "--kinds", "wpost", "--test-params", "--seed", "1", "--set", listen());
        assertThat(doctor.out())
                .containsPattern("FAIL +card 0 +.*does not answer.*\n +remedy: .*fallen off the bus")
                .containsPattern("FAIL +card 1 \\(0000:3b:00.0\\) .*too old: GTX 1080 is sm_61.*\n +remedy: .*Turing")
                .containsPattern("FAIL +card 2 \\(0000:3c:00.0\\) .*\n +remedy: Another program");
        assertThat(doctor.status()).isOne();
    }

    @Test
    void cardsThatAreLeftOutAreNotInTheWay() throws Exception {
        Cli serve = run(
                0, "serve", "--test-params", "--seed", "1", "--set", listen(), "--set", "gpus.devices=" + THIRD_UUID);
        serve.failed(1, "no working card is left", "card 2 (0000:3c:00.0)", "nvidia-smi -c DEFAULT");
        assertThat(serve.err()).doesNotContain("card 0", "card 1", "too old", "bus");
    }

    @Test
    void workForOneCardPassesOverTheLostAndTheOld() throws Exception {
        run(0, "setup", "wpost-2k", "--seed", "1", "--params", directory.toString())
                .failed(1, "Another program");
    }

    @Test
    void aFlagTakesAnAddress() throws Exception {
        run(0, "bench", "kernels", "--device", "00000000:3B:00.0").failed(1, "card 1 (0000:3b:00.0) is too old");
    }

    @Test
    void aDriverThatWasUpgradedUnderItsModuleNeedsAReboot() throws Exception {
        Cli serve = run(803, "serve", "--test-params", "--seed", "1", "--set", listen());
        serve.failed(1, "Reboot the host");
        assertThat(serve.err()).doesNotContain("Install");
    }

    private static Path driver() {
        return directory.resolve("libcuda.so");
    }

    private static String listen() {
        return "daemon.listen=" + directory.resolve("sock");
    }

    private static Cli run(int initStatus, String... arguments) throws IOException, InterruptedException {
        Path out = directory.resolve("out");
        Path err = directory.resolve("err");
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-Dcuzk4j.cuda.library=" + driver(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        java.command().addAll(List.of(arguments));
        java.environment().put("INIT_STATUS", Integer.toString(initStatus));
        Process process = java.start();
        try {
            return new Cli(process.waitFor(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }
}
