package cuzk4j.cli.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuzk4j.cli.Cli;
import cuzk4j.cli.Main;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two commands as processes, with no daemon and no miner. The module {@code bridges} tests what they serve. */
class BridgeCommandsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"c2", "snap_prove"})
    @Tag("slow")
    void aProcessorPrintsOnlyItsReadyLineAndAnswers(String stage) throws Exception {
        Process processor = command("processor", stage, "--log-level", "trace").start();
        try {
            assertThat(processor.inputReader().readLine()).isEqualTo(stage + " processor ready");
            processor.getOutputStream().write("no task\n{\"id\":5,\"task\":7}\n".getBytes(UTF_8));
            processor.getOutputStream().close();

            assertThat(processor.inputReader().lines())
                    .containsExactly("{\"id\":5,\"err_msg\":\"task must be a JSON object\",\"output\":null}");
            assertThat(processor.waitFor()).isZero();
            assertThat(processor.errorReader().lines()).anyMatch(line -> line.contains("no readable id"));
        } finally {
            processor.destroyForcibly();
        }
    }

    @Test
    @Tag("slow")
    void aProcessorWhoseWorkerHasGoneExitsWithStatusZero() throws Exception {
        Process processor = command("processor", "c2").start();
        try {
            assertThat(processor.inputReader().readLine()).isEqualTo("c2 processor ready");
            processor.getInputStream().close();
            processor.getErrorStream().close();
            processor.getOutputStream().write("{\"id\":5}\n".getBytes(UTF_8));
            processor.getOutputStream().close();
            assertThat(processor.waitFor()).isZero();
        } finally {
            processor.destroyForcibly();
        }
    }

    @Test
    @Tag("slow")
    void aWorkerWaitsForItsMinerOutlivesSighupAndEndsOnSigterm() throws Exception {
        Path miner = Files.createDirectory(directory.resolve("miner"));
        ProcessBuilder command = worker();
        command.environment().put("LOTUS_MINER_PATH", miner.toString());
        Process worker = command.start();
        try {
            assertThat(worker.errorReader()
                            .lines()
                            .filter(line -> line.contains("cannot find the miner"))
                            .findFirst())
                    .hasValueSatisfying(line ->
                            assertThat(line).contains(miner.resolve("api").toString()));
            assertThat(new ProcessBuilder("sh", "-c", "kill -HUP " + worker.pid())
                            .start()
                            .waitFor())
                    .isZero();
            Process second = command.start();
            assertThat(second.errorReader().lines()).anyMatch(line -> line.contains("another lotus-worker uses"));
            assertThat(second.waitFor()).isEqualTo(1);

            worker.toHandle().destroy();
            assertThat(worker.waitFor()).isZero();
            assertThat(worker.errorReader().lines()).last().asString().endsWith("stopped");
        } finally {
            worker.destroyForcibly();
        }
    }

    @Test
    @Tag("slow")
    void wrongApiInfoEndsAWorkerWithoutBeingQuoted() throws Exception {
        ProcessBuilder command = worker();
        command.environment().put("MINER_API_INFO", "secret");
        Process worker = command.redirectErrorStream(true).start();

        assertThat(new String(worker.getInputStream().readAllBytes(), UTF_8))
                .contains("MINER_API_INFO must be TOKEN:ADDRESS")
                .doesNotContain("secret", "\tat ");
        assertThat(worker.waitFor()).isEqualTo(1);
    }

    /** Nobody can write to /proc, not even root. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "processor c2 --addr",
                "lotus-worker --state unused --addr",
                "status --addr",
                "serve --backend cpu --listen"
            })
    @Tag("slow")
    void anUnusableTemporaryDirectoryEndsTheStartWithItsRemedy(String words) throws Exception {
        ProcessBuilder command = command(words.split(" ", -1));
        command.command().remove(command.command().lastIndexOf("--addr"));
        command.command().add(1, "-Djava.io.tmpdir=/proc");
        Process process = command.directory(directory.toFile()).start();

        assertThat(process.inputReader().lines()).isEmpty();
        assertThat(new String(process.getErrorStream().readAllBytes(), UTF_8))
                .contains("cannot be unpacked into /proc", "point TMPDIR at")
                .doesNotContain("\tat ");
        assertThat(process.waitFor()).isOne();
    }

    @Test
    @Tag("slow")
    void aHostWithoutANetworkCardGetsNoWarningAboutIt() throws Exception {
        List<String> alone = List.of("unshare", "--map-root-user", "--net");
        ProcessBuilder trial = new ProcessBuilder(new ArrayList<>(alone));
        trial.command().add("true");
        assumeTrue(trial.start().waitFor() == 0, "this user cannot make a network namespace");
        ProcessBuilder command = command("status");
        command.command().addAll(0, alone);

        assertThat(command.start().errorReader().lines())
                .noneMatch(line -> line.contains("hardware address"))
                .anyMatch(line -> line.contains("no such socket"));
    }

    @Test
    void checkReadsACallThatTheWorkerStored() throws Exception {
        Path calls = Path.of(System.getProperty("cuzk4j.root"), "checks/releases/0.1.0-1086f40/lotus-state/calls");
        List<Path> stored;
        try (Stream<Path> files = Files.list(calls)) {
            stored = files.filter(file -> file.toString().endsWith(".json")).toList();
        }
        assertThat(stored)
                .hasSize(2)
                .allSatisfy(file -> assertThat(Cli.run("check", file).status()).isZero());

        Path damaged = Files.writeString(
                directory.resolve("call.json"),
                "{\"cuzk4j\":\"format 2, crc32c 00000000\","
                        + Files.readString(stored.getFirst()).substring(1));
        Cli.run("check", damaged).failed(1, "call.json", "is damaged");
    }

    @Test
    void wrongOptionsAreRefusedBeforeAnythingStarts() {
        String daemon = directory.resolve("sock").toString();
        Cli.run("processor", "c2").failed(2, "--addr");
        Cli.run("processor", "pc1", "--addr", daemon).failed(2, "snap_prove");
        Cli.run("processor", "c2", "--addr", daemon, "--tls-ca", "ca.pem").failed(2, "go together");
        Cli.run("processor", "c2", "--addr", daemon, "--log-level", "loud").failed(2, "not a log level");
        Cli.run("lotus-worker", "--addr", daemon).failed(2, "--state");
        Cli.run("lotus-worker", "--addr", daemon, "--kinds", "porep,wpost").failed(2, "not 'wpost'");
        Cli.run("lotus-worker", "--addr", daemon, "--announce", "0.0.0.0:3456").failed(2, "can reach");
        Cli.run("lotus-worker", "--addr", daemon, "--state", directory, "--tasks", 0)
                .failed(2, "from 1 to 64");
        Cli.run("lotus-worker", "--addr", daemon, "--state", directory, "--listen", daemon)
                .failed(2, "HOST:PORT");
    }

    @Test
    void tlsFilesThatCannotBeUsedAreRefusedAtTheStart() throws Exception {
        Path text = Files.writeString(directory.resolve("text.pem"), "no certificate");
        Cli.run(
                        "processor",
                        "c2",
                        "--addr",
                        directory.resolve("sock"),
                        "--tls-ca",
                        text,
                        "--tls-cert",
                        text,
                        "--tls-key",
                        text)
                .failed(1, "cannot set up TLS");
    }

    private ProcessBuilder worker() {
        return command(
                "lotus-worker",
                "--listen",
                "127.0.0.1:0",
                "--state",
                directory.resolve("state").toString());
    }

    private ProcessBuilder command(String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of(System.getProperty("cuzk4j.root"), "packaging/jvm.options"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        builder.command().addAll(List.of(arguments));
        builder.command().addAll(List.of("--addr", directory.resolve("sock").toString()));
        builder.environment().keySet().removeAll(List.of("MINER_API_INFO", "STORAGE_API_INFO", "RUST_LOG"));
        return builder;
    }
}
