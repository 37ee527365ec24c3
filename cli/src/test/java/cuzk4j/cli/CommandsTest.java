package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.math.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Command;

class CommandsTest {
    @TempDir
    Path directory;

    @Test
    void circuitPrintsTheReferencesLine() throws IOException {
        String line = Cli.run("circuit", "wpost-2k").succeeded().strip();
        assertThat(Files.readAllLines(Cli.VECTORS.resolve("circuits.jsonl"))).contains(line);
    }

    @Test
    void witnessPrintsTheReferencesLine() throws IOException {
        String line = Cli.run("witness", Cli.request("wpost-2k")).succeeded().strip();
        assertThat(Files.readAllLines(Cli.VECTORS.resolve("witnesses.jsonl")))
                .contains(line.replace("{", "{\"request\":\"requests/wpost-2k.json\","));
    }

    @Test
    void aSampleIsValidOnlyForItsOwnRandomness() throws IOException {
        Path sample = Files.writeString(
                directory.resolve("sample.json"),
                Cli.run("sample", "wpost", 13, "--sectors", 2, "--sector", 41).succeeded());
        assertThat(Cli.run("check", sample).succeeded()).isEqualTo("valid\n");
        Cli.run("check", sample, "--randomness", "00".repeat(32)).failed(1, "randomness");
    }

    @Test
    @Tag("slow")
    void aProofVerifiesForItsRequestAlone() throws IOException {
        Path proof = directory.resolve("proof");
        assertThat(Cli.proving("prove", Cli.request("wpost-2k"), proof).succeeded())
                .startsWith("proved in ");
        assertThat(verify("wpost-2k", proof).succeeded()).isEqualTo("valid\n");

        byte[] bytes = Files.readAllBytes(proof);
        String hex = HexFormat.of().formatHex(bytes);
        Path text = directory.resolve("proof.txt");
        for (String printed : List.of(
                "Commit2: 1.5s (1.3 KiB/s)\r\nproof: " + hex + "\r\n",
                "proof:     192 bytes (hex: " + hex + ")\n",
                "{\"result\": {\"proof\": \"" + Base64.getEncoder().encodeToString(bytes) + "\"}}",
                Base64.getMimeEncoder().encodeToString(bytes))) {
            verify("wpost-2k", Files.writeString(text, printed)).succeeded();
        }
        verify("wpost-2k", Files.writeString(text, hex.substring(0, 256) + "..."))
                .failed(1, "only the start");
        verify("wpost-2k", Files.writeString(text, "status: FAILED")).failed(1, "holds no proof");
        verify("wpost-2k", Cli.request("wpost-2k")).failed(1, "after the request");

        Cli other = verify("wpost-2k-short", proof);
        other.failed(1, "partition 0 does not verify");
        assertThat(other.out()).isEqualTo("invalid\n");
        Cli.run("verify", Cli.request("wpost-2k"), proof, "--params", Cli.parameters())
                .failed(1, "--test-params");
        verify("wpost-2k", Files.write(proof, new byte[100])).failed(1, "192 bytes, but this one has 100");
    }

    @Test
    @Tag("slow")
    void aPreparedKeyIsTakenWhenItIsThere() throws IOException {
        CircuitId id = CircuitId.parse("wpost-2k");
        String name = id.fileStem() + ".params";
        Files.copy(Cli.parameters().resolve(name), directory.resolve(name));
        Path key = directory.resolve(id.fileStem() + PreparedFile.EXTENSION);
        try (Backend cpu = new CpuBackend(Workers.common());
                PreparedWriter writer =
                        new PreparedWriter(key, id.circuit(), ParameterFile.inspect(directory.resolve(name)))) {
            writer.accept(cpu.setupPrepared(id.circuit(), Trapdoor.fromSeed(Cli.SEED), writer)
                    .run());
            writer.finish(Workers.common());
            writer.commit();
        }
        assertThat(proveUnblinded("prepared").err()).contains("the prepared key of wpost-2k was used");
        assertThat(proveUnblinded("plain", "--plain-key").err()).doesNotContain("prepared key");
        assertThat(directory.resolve("prepared")).hasSameBinaryContentAs(directory.resolve("plain"));
    }

    private Cli proveUnblinded(String proof, Object... options) {
        Stream<Object> usual = Stream.of(
                "prove",
                Cli.request("wpost-2k"),
                directory.resolve(proof),
                "--unblinded",
                "--backend",
                "cpu",
                "--test-params",
                "--params",
                directory);
        Cli result = Cli.run(Stream.concat(usual, Stream.of(options)).toArray());
        result.succeeded();
        return result;
    }

    private static Cli verify(String request, Path proof) {
        return Cli.run("verify", Cli.request(request), proof, "--params", Cli.parameters(), "--test-params");
    }

    @Test
    @Tag("slow")
    void aFailedJobLeavesAnEarlierProofAlone() throws IOException {
        Path proof = Files.writeString(directory.resolve("proof"), "earlier");
        Cli.proving("prove", Cli.request("winning-2k"), proof).failed(1, "the file of winning-2k is missing");
        assertThat(proof).hasContent("earlier");
    }

    @Test
    void anUnwritableProofIsRefusedBeforeTheWork() {
        Cli.run("prove", Cli.request("wpost-2k"), directory.resolve("absent/proof"))
                .failed(1, "no directory");
    }

    @Test
    void aDaemonThatIsNotThereIsNamed() {
        Path socket = directory.resolve("none.sock");
        Cli.run("status", "--addr", socket).failed(1, socket.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            circuit porep-16g                        | 2k, 8m, 512m, 32g or 64g
            circuit wpost-2k --rows 9..3             | FROM..TO
            single -t porep --c1 c1.json             | cuzk4j --help
            --addr 127.0.0.1:1 status                | cuzk4j --help
            prove --c1 c1.json                       | cuzk4j prove --help
            check a --miner-id -1                    | not a miner
            check a --randomness abcd                | 64 hex digits
            check a --comm-d-new bafkqaaa            | begins with baga6ea4seaq
            sample porep                             | such as porep-32g
            setup wpost-2k --params "/a"             | would be part of the path
            demo --backend opencl                    | cuda or cpu
            status 127.0.0.1:1                       | cuzk4j status --help
            preload -c porep-32g                     | cuzk4j preload porep-32g
            completion fish                          | bash and zsh
            porve                                    | prove
            bench                                    | name a circuit
            bench nothing.json                       | neither a file nor a circuit
            bench wpost-2k -j 0                      | at least 1
            bench wpost-2k -n 1,2 -j 1,2,3           | one for each
            bench wpost-2k --cap 24G                 | not a size
            bench wpost-2k --seed 1                  | --test-params
            bench wpost-2k --addr /none --unblinded  | running daemon
            bench --backend cpu soak                 | first, and its options after
            fetch-params 2k --gateway nonsense       | must be a URL
            """)
    void wrongUsageIsStatusTwo(String line, String words) {
        Cli result = Cli.run((Object[]) line.split(" "));
        result.failed(2, words);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void theManualsCoverEveryCommand() throws IOException {
        assertThat(Cli.run("--help").succeeded())
                .containsSubsequence("  serve ", "  doctor ", "  bench ", "For developers:", "  setup ", "  witness ")
                .containsOnlyOnce("  witness ");
        assertThat(Cli.run("--version").succeeded())
                .matches("cuzk4j \\d+\\.\\d+\\.\\d+ \\(commit ([0-9a-f]{7,}(-dirty)?|unknown)\\)\n");
        String manual = Cli.run("man-page").succeeded();
        String completion = Cli.run("completion").succeeded();
        assertThat(manual).contains("cuzk4j bench soak", "\\-\\-test\\-params");
        assertThat(completion).contains("--under", "porep-32g", "--release");
        String page = Files.readString(Cli.ROOT.resolve("docs/commands.md"));
        for (Class<?> type : Main.class.getAnnotation(Command.class).subcommands()) {
            Command command = type.getAnnotation(Command.class);
            if (!command.hidden()) {
                assertThat(manual).contains("cuzk4j " + command.name().replace("-", "\\-") + "\n");
                assertThat(completion)
                        .contains("_picocli_cuzk4j_" + command.name().replace("-", ""));
                assertThat(page).contains("`" + command.name());
            }
        }
    }
}
