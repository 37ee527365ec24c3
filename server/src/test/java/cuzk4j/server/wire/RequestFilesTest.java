package cuzk4j.server.wire;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.protocol.RequestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestFilesTest {
    private static final Path NAME = Path.of("request.json");

    private static Path vector(String name) {
        return Path.of(System.getProperty("cuzk4j.root"), "conformance/vectors/requests", name + ".json");
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-2k", "snap-2k", "wpost-2k", "winning-2k"})
    void theReferencesRequestsSurviveTheRoundTrip(String name) throws IOException {
        SubmitProofRequest message = RequestFiles.read(vector(name));
        StringBuilder written = new StringBuilder();
        RequestFiles.write(Messages.toMessage(Messages.toRequest(message)), written);

        assertThat(Messages.toRequest(message).kind().id()).isEqualTo(name.replace("-2k", ""));
        assertThat(RequestFiles.parse(NAME, written.toString().getBytes(UTF_8))).isEqualTo(message);
        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree(Files.readString(vector(name))).properties())
                .containsAll(json.readTree(written.toString()).properties());
    }

    @Test
    void aFileAsPeopleSaveItReadsTheSame() throws IOException {
        String saved = "\uFEFF"
                + Files.readString(vector("wpost-2k"))
                        .replace("\n", "\r\n")
                        .replace("\"minerId\": \"1000\"", "\"miner_id\": 1000");

        assertThat(RequestFiles.parse(NAME, saved.getBytes(UTF_8))).isEqualTo(RequestFiles.read(vector("wpost-2k")));
    }

    @Test
    void aRequestWrappedForProveReadsTheSame() throws IOException {
        String wrapped = "{\"submit\": " + Files.readString(vector("snap-2k")) + "}";

        assertThat(RequestFiles.parse(NAME, wrapped.getBytes(UTF_8))).isEqualTo(RequestFiles.read(vector("snap-2k")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"minerId": "f01000"}     | f01000
            {"miner": 1}              | miner
            {"proofKind": "POREP"}    | POREP
            {"vanillaProof": "AAAA    | line 1
            {} {}                     | line 1
            ''                        | empty
            {"submit": {"miner": 1}}  | miner
            {"submit": {}, "x": 1}    | field: x
            {"result": {}}            | answer
            [1]                       | object
            """)
    void badContentIsNamed(String content, String cause) {
        assertThatIOException()
                .isThrownBy(() -> RequestFiles.parse(NAME, content.getBytes(UTF_8)))
                .withMessageStartingWith("request.json is not a request: ")
                .withMessageContaining(cause);
    }

    @Test
    void anotherEncodingIsNamed() {
        assertThatIOException()
                .isThrownBy(() -> RequestFiles.parse(NAME, "{}".getBytes(UTF_16)))
                .withMessageContaining("not UTF-8");
    }
}
