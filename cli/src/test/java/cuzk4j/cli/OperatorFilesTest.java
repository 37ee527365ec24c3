package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that operators already have, cut out of the reference's requests. */
class OperatorFilesTest {
    private static final String BOM = "\uFEFF";

    @TempDir
    Path directory;

    @Test
    void aC1FileNeedsOnlyItsMiner() throws IOException {
        Path c1 = write(c1().replaceFirst("\\{", BOM + "{\r\n \"Note\": {\"by\": [\"lotus-bench\"]},\r\n"));
        assertThat(Cli.run("check", c1, "--miner-id", 1000).succeeded()).isEqualTo("valid\n");
        Cli.run("check", c1, "--miner-id", 1001).failed(1, "replica");
    }

    @Test
    void aBrokenC1FileSaysWhatIsWrong() throws IOException {
        Cli.run("check", write(c1().substring(0, 5000))).failed(1, "is not valid JSON", "end-of-input");
        Cli.run("check", write(c1().replace("\"SectorNum\"", "\"Sector\""))).failed(1, "SectorNum");
        Cli.run("check", write(c1().replace("2048}", "2049}"))).failed(1, "SectorSize is 2049");
    }

    @Test
    void aVanillaFileIsAListOrOneRawProof() throws IOException {
        JsonNode window = json("wpost-2k");
        Path list = write(BOM + window.get("vanillaProofs").toPrettyString());
        Cli.run("check", list, "-t", "wpost", "--registered-proof", 10, "--randomness", hex(window, "randomness"))
                .succeeded();
        Cli.run("check", list).failed(1, "--type");

        JsonNode winning = json("winning-2k");
        Path raw = Files.write(
                directory.resolve("raw"), winning.get("vanillaProofs").get(0).binaryValue());
        Cli.run("check", raw, "-t", "winning", "--registered-proof", 0, "--randomness", hex(winning, "randomness"))
                .succeeded();
    }

    @Test
    void snapDealsTakesItsCommitmentsFromOptions() throws IOException {
        JsonNode snap = json("snap-2k");
        Path list = write(snap.get("vanillaProofs").toString());
        Cli.run(
                        "check",
                        list,
                        "-t",
                        "snap",
                        "--registered-proof",
                        0,
                        "--comm-r-old",
                        hex(snap, "commROld"),
                        "--comm-r-new",
                        hex(snap, "commRNew"),
                        "--comm-d-new",
                        hex(snap, "commDNew"))
                .succeeded();
        Cli.run("check", list, "-t", "snap", "--registered-proof", 0).failed(1, "comm_r_old");
    }

    @Test
    void aCutVanillaFileIsNotMistakenForARawProof() throws IOException {
        Cli.run("check", write("[\"AQAA\", \"AQ"), "-t", "wpost").failed(1, "is not valid JSON");
    }

    @Test
    void aRequestMayHaveABomAndCrlf() throws IOException {
        Cli.run("check", write(BOM + Files.readString(Cli.request("wpost-2k")).replace("\n", "\r\n")))
                .succeeded();
    }

    @Test
    void otherFilesAreRefusedByName() throws IOException {
        Cli.run("check", write("{}")).failed(1, "file.json", "proofKind");
        Cli.run("check", write("")).failed(1, "file.json is empty");
        Cli.run("check", directory).failed(1, "is a directory");
        Cli.run("check", directory.resolve("absent")).failed(1, "absent: no such file");
        try (RandomAccessFile huge = new RandomAccessFile(write("").toFile(), "rw")) {
            huge.setLength(1L << 33);
        }
        Cli.run("check", directory.resolve("file.json")).failed(1, "more than 384 MiB");
    }

    @Test
    void lotusNamesItsMinerByAddress() throws IOException {
        assertThat(Cli.run("check", write(c1()), "--miner-addr", "t01000").err())
                .isEmpty();
        assertThat(Cli.run("check", write(c1())).err()).contains("names no miner", "--miner-id");
        Cli.run("witness", write(c1()), "--miner-id", "f01001", "--values", "0..1")
                .failed(1, "miner 1001");
    }

    @Test
    void theFirstCommitPhaseNeedsNoWrapper() throws IOException {
        ObjectMapper json = new ObjectMapper();
        JsonNode wrapper = json.readTree(c1());
        Path bare = write(json.readTree(wrapper.get("Phase1Out").binaryValue()).toPrettyString());
        long sector = wrapper.get("SectorNum").longValue();
        Cli.run("check", bare, "--sector-num", sector).succeeded();
        Cli.run("check", bare, "--sector-num", sector + 1).failed(1, "replica");
    }

    @Test
    void aVanillaFileShowsItsOwnSectorSize() throws IOException {
        JsonNode window = json("wpost-2k");
        Path list = write(window.get("vanillaProofs").toString());
        Cli.run(
                        "check",
                        list,
                        "-t",
                        "window-post",
                        "--randomness",
                        window.get("randomness").textValue())
                .succeeded();
        Cli.run("check", list, "-t", "wpost").failed(1, "zeros are taken", "another randomness");
        Cli.run("check", list, "-t", "porep").failed(1, "is not a c1.json");
    }

    /** A raw proof begins with its sector's number, and these are the codes of a bracket and a brace. */
    @ParameterizedTest
    @ValueSource(ints = {91, 123})
    void aRawProofMayBeginLikeJson(int sector) throws IOException {
        JsonNode sample = new ObjectMapper()
                .readTree(Cli.run("sample", "wpost-8m", "--sector", sector).succeeded());
        Path raw = Files.write(
                directory.resolve("raw"), sample.get("vanillaProofs").get(0).binaryValue());
        Cli.run("check", raw, "-t", "wpost", "--randomness", "0x" + hex(sample, "randomness"))
                .succeeded();
    }

    @Test
    void aTypeMustAgreeWithAWholeRequest() {
        Cli.run("check", Cli.request("wpost-2k"), "-t", "wpost").succeeded();
        Cli.run("check", Cli.request("wpost-2k"), "-t", "snap").failed(1, "is a request for WindowPoSt");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"result": {"jobId": "a"}}               | a daemon's answer
            {"id": 1, "task": {}}                    | is not a request
            {"Proofs": [], "ChallengedSectors": []}  | is not a request
            AQAAAAAAAAA=                             | nor a raw vanilla proof
            // by hand {}                            | is not valid JSON
            [{"proofKind": 1}]                       | entry 0
            """)
    void aFileOfAnotherToolIsRefused(String content, String words) throws IOException {
        Cli.run("check", write(content)).failed(1, "file.json", words);
    }

    private static String c1() throws IOException {
        return new String(json("porep-2k").get("vanillaProof").binaryValue(), StandardCharsets.UTF_8);
    }

    private static JsonNode json(String request) throws IOException {
        return new ObjectMapper().readTree(Cli.request(request).toFile());
    }

    private static String hex(JsonNode request, String key) throws IOException {
        return HexFormat.of().formatHex(request.get(key).binaryValue());
    }

    private Path write(String content) throws IOException {
        return Files.writeString(directory.resolve("file.json"), content);
    }
}
