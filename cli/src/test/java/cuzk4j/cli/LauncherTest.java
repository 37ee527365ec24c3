package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The package's launcher, in a tree like the package's that borrows this JVM and its classes. */
@Tag("slow")
class LauncherTest {
    @TempDir
    Path directory;

    @Test
    void underCuzksNameItBecomesTheDaemon() throws Exception {
        Path socket = directory.resolve("sock");
        Process daemon = start(
                install("cuzk-daemon"),
                "--listen",
                "unix://" + socket,
                "--backend",
                "cpu",
                "--test-params",
                "--params",
                Cli.parameters().toString());
        try {
            assertThat(daemon.errorReader()
                            .lines()
                            .filter(line -> line.contains("cuzk-daemon ready, serving on"))
                            .findFirst())
                    .hasValueSatisfying(line -> assertThat(line).contains("unix://" + socket, "pid " + daemon.pid()));
            assertThat(Path.of("/proc/" + daemon.pid() + "/comm")).hasContent("cuzk-daemon");
            assertThat(Files.readString(Path.of("/proc/" + daemon.pid() + "/cmdline")))
                    .startsWith("cuzk-daemon\0");

            Cli.run("prove", Cli.request("wpost-2k"), directory.resolve("proof"), "--addr", socket)
                    .succeeded();
            assertThat(Cli.run("status", "--addr", socket).succeeded())
                    .contains("1 completed, 0 failed")
                    .containsPattern("wpost-2k +loaded");

            daemon.toHandle().destroy();
            assertThat(daemon.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(daemon.exitValue()).isZero();
            assertThat(daemon.inputReader().lines()).isEmpty();
        } finally {
            daemon.destroyForcibly();
        }
    }

    @Test
    void aProcessorWithoutAdxIsTheOneFault() throws Exception {
        String lacking = "-Dcuzk4j.cpuinfo=" + Files.writeString(directory.resolve("cpuinfo"), "flags : sse2 avx2\n");
        Path launcher = install("cuzk4j");
        String listen = "daemon.listen=" + directory.resolve("sock");

        Process doctor = startWith(lacking, launcher, "doctor", "--set", listen);
        assertThat(doctor.inputReader().lines().filter(line -> line.matches("FAIL.*|.*remedy.*")))
                .satisfiesExactly(
                        fault -> assertThat(fault).contains("ADX"),
                        remedy -> assertThat(remedy).contains("Broadwell"));
        assertThat(doctor.waitFor()).isOne();

        Process serve = startWith(lacking, launcher, "serve", "--backend", "cpu", "--set", listen);
        assertThat(serve.errorReader().lines()).singleElement().asString().contains("ADX");
        assertThat(serve.waitFor()).isOne();
    }

    private Path install(String name) throws IOException {
        Path home = directory.resolve("a package");
        Path packaging = Cli.ROOT.resolve("packaging");
        Path lib = Files.createDirectories(home.resolve("lib"));
        Files.copy(packaging.resolve("launch.sh"), lib.resolve("launch.sh"));
        Files.copy(packaging.resolve("jvm.options"), lib.resolve("jvm.options"));
        Files.createSymbolicLink(home.resolve("runtime"), Path.of(System.getProperty("java.home")));
        Path launcher = Files.createDirectories(home.resolve("bin")).resolve("cuzk4j");
        Files.copy(packaging.resolve("launcher"), launcher, StandardCopyOption.COPY_ATTRIBUTES);
        return Files.createSymbolicLink(directory.resolve(name), launcher);
    }

    private static Process start(Path launcher, String... arguments) throws IOException {
        return startWith("", launcher, arguments);
    }

    private static Process startWith(String javaOption, Path launcher, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(launcher.toString());
        builder.command().addAll(List.of(arguments));
        builder.environment()
                .put(
                        "CUZK4J_JAVA_OPTS",
                        javaOption + " -XX:TieredStopAtLevel=1 -cp " + System.getProperty("java.class.path"));
        return builder.start();
    }
}
