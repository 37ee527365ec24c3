package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.filecoin.model.CircuitId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DoctorTest {
    private static final CircuitId WPOST = CircuitId.parse("wpost-2k");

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
                "doctor",
                "--size",
                "2k",
                "--kinds",
                "wpost,winning",
                "--backend",
                "cpu",
                "--params",
                Cli.parameters(),
                "--set",
                "daemon.listen=" + directory.resolve("sock"));
        result.failed(1, "2 checks failed");
        assertThat(result.out())
                .containsSubsequence(
                        "does not hold Filecoin's key",
                        "fetch-params 2k --kinds wpost",
                        "is missing",
                        "fetch-params 2k --kinds winning");
    }

    @Test
    void aNamedFileThatIsMissingIsSaid() {
        assertThat(examine("-c", directory.resolve("absent.toml")).succeeded())
                .containsPattern("WARN +config .*absent.toml does not exist")
                .containsPattern("memory +a budget of .* less a margin");
    }

    @Test
    void theRemedyForACutFileWorks() throws IOException {
        Path file = copyOfParameters();
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(channel.size() / 2);
        }
        Cli cut = examineIn(file.resolveSibling(""));
        cut.failed(1, "1 check failed");
        String command = cut.remedy("cuzk4j (setup .*)") + " --backend cpu";
        Cli.run((Object[]) command.split(" ")).succeeded();
        assertThat(examineIn(file.resolveSibling("")).succeeded()).containsPattern("ok +disk .* is read at");
    }

    @Test
    void theRemedyForAnotherUsersAccessWorks() throws Exception {
        Path file = copyOfParameters();
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Path links = Files.createDirectory(directory.resolve("it's linked"));
        Files.createSymbolicLink(links.resolve(file.getFileName()), file);
        Files.setPosixFilePermissions(links, PosixFilePermissions.fromString("rwx------"));
        Files.setPosixFilePermissions(file.resolveSibling(""), PosixFilePermissions.fromString("rwx------"));

        Cli denied = examineIn(links, "--user", "nobody");
        assertThat(denied.out()).contains("nobody cannot read");
        assertThat(new ProcessBuilder("sh", "-c", denied.remedy("run: (chmod .*)"))
                        .start()
                        .waitFor())
                .isZero();
        examineIn(links, "--user", "nobody").succeeded();
        examineIn(links, "--user", "no-such-user").failed(1, "no user 'no-such-user'");
    }

    @Test
    void theRemedyForASmallBudgetWorks() {
        Cli small = examine("--set", "memory.total_budget=24MiB");
        small.failed(1, "1 check failed");
        assertThat(small.out()).containsPattern("FAIL +wpost-2k +it needs");
        examine("--set", "memory.total_budget=" + small.remedy("total_budget = \"(\\w+)\""))
                .succeeded();
    }

    @Test
    void aSocketThatServeCouldNotMakeFails() throws IOException {
        Path socket = directory.resolve("sock");
        String listen = "daemon.listen=" + socket;
        assertThat(examine("--set", listen).succeeded()).contains("can create " + socket);
        assertThat(examine("--set", listen, "--user", "nobody").out()).contains("nobody cannot create " + socket);
        try (ServerSocketChannel other = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            other.bind(UnixDomainSocketAddress.of(socket));
            assertThat(examine("--set", listen).out()).containsPattern("FAIL .* is in use");
        }
        examine("--set", listen).succeeded();
        Files.delete(socket);
        Files.createFile(socket);
        assertThat(examine("--set", listen).out()).containsPattern("FAIL .* is not a socket");
    }

    @Test
    void aPortThatIsTakenFails() throws IOException {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String taken = "127.0.0.1:" + other.getLocalPort();
            Cli result = examine("--set", "daemon.listen=" + taken, "--set", "daemon.status_listen=" + taken);
            result.failed(1, "1 check failed");
            assertThat(result.out()).containsPattern("FAIL +listen .* in use").containsPattern("WARN +status page");
        }
    }

    @Test
    void aSocketThatCurioCouldNotOpenFails() throws IOException {
        Object[] options = {"--set", "daemon.listen=" + directory.resolve("sock"), "--curio-user", "nobody"};
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        assertThat(examine(options).out()).contains("nobody cannot reach", "chmod o+x " + directory);
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        assertThat(examine(options).out()).containsPattern("FAIL +curio +nobody cannot open");
    }

    @Test
    void aPreparedFileThatIsPassedOverIsNamed() throws IOException {
        Path file = copyOfParameters();
        Path prepared = Files.writeString(file.resolveSibling(WPOST.fileStem() + ".prepared"), "not a key");
        assertThat(examineIn(file.resolveSibling("")).succeeded())
                .contains("passed over: the file is cut short", prepared.toString(), "cuzk4j prepare wpost-2k");
        assertThat(examineIn(file.resolveSibling(""), "--plain-key").succeeded())
                .doesNotContain("passed over");
    }

    @Test
    void aBadValueIsShownWithItsLine() throws IOException {
        Path config = Files.writeString(directory.resolve("cuzk.toml"), "[memory]\ntotal_budget = \"lots\"\n");
        Cli result = Cli.run("doctor", "-c", config);
        result.failed(1, "1 check failed");
        assertThat(result.out()).contains("cuzk.toml:2", "lots");
    }

    private Path copyOfParameters() throws IOException {
        String name = WPOST.fileStem() + ".params";
        return Files.copy(
                Cli.parameters().resolve(name),
                Files.createDirectory(directory.resolve("params")).resolve(name));
    }

    private static Cli examine(Object... options) {
        return examineIn(Cli.parameters(), options);
    }

    private static Cli examineIn(Path parameters, Object... options) {
        Stream<Object> usual = Stream.of(
                "doctor",
                "--size",
                "2k",
                "--kinds",
                "wpost",
                "--backend",
                "cpu",
                "--test-params",
                "--params",
                parameters);
        return Cli.run(Stream.concat(usual, Stream.of(options)).toArray());
    }
}
