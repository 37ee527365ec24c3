package cuzk4j.bridges.lotus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.BaseEncoding;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.rig.SealedSectors;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.stream.Collectors;

/** Calls a worker in the words of Lotus's client. Parameters are JSON. */
public record WorkerCaller(URI url, String token) {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    WorkerCaller with(String otherToken) {
        return new WorkerCaller(url, otherToken);
    }

    HttpResponse<String> post(String body) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(url).POST(HttpRequest.BodyPublishers.ofString(body));
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    HttpResponse<String> send(String method, String... parameters) throws IOException, InterruptedException {
        return post(body(method, parameters));
    }

    JsonNode answer(String method, String... parameters) throws IOException, InterruptedException {
        JsonNode answer = JSON.readTree(send(method, parameters).body());
        assertThat(answer.path("id").intValue()).isEqualTo(41);
        assertThat(answer.has("result")).isNotEqualTo(answer.has("error"));
        return answer;
    }

    public JsonNode result(String method, String... parameters) throws IOException, InterruptedException {
        JsonNode answer = answer(method, parameters);
        assertThat(answer.has("result")).as("%s", answer).isTrue();
        return answer.get("result");
    }

    /** Empty for a good heartbeat. */
    String sessionError() throws IOException, InterruptedException {
        return answer("Session").at("/error/message").asText();
    }

    public JsonNode commit(long sector) throws IOException, InterruptedException {
        return result("SealCommit2", sector(1000, sector, 5), phase1());
    }

    public JsonNode update(int sealProof) throws IOException, InterruptedException {
        return result("ProveReplicaUpdate2", updateParameters(sealProof));
    }

    static String body(String method, String... parameters) {
        return "{\"jsonrpc\":\"2.0\",\"id\":41,\"method\":\"Filecoin.%s\",\"params\":[%s],\"meta\":{\"SpanContext\":\"AA==\"}}"
                .formatted(method, String.join(",", parameters));
    }

    public static String sector(long miner, long number, int proof) {
        return "{\"ID\":{\"Miner\":%s,\"Number\":%s},\"ProofType\":%d}"
                .formatted(Long.toUnsignedString(miner), Long.toUnsignedString(number), proof);
    }

    public static String phase1() throws IOException {
        return base64(SealedSectors.phase1(SealedSectors.POREP));
    }

    static String[] updateParameters(int sealProof) {
        SubmitProofRequest snap = SealedSectors.SNAP;
        return new String[] {
            sector(1000, 1, sealProof),
            cid("0182e20381e80220", snap.getCommROld()),
            cid("0182e20381e80220", snap.getCommRNew()),
            cid("0181e203922020", snap.getCommDNew()),
            snap.getVanillaProofsList().stream()
                    .map(partition -> base64(partition.toByteArray()))
                    .collect(Collectors.joining(",", "[", "]"))
        };
    }

    private static String base64(byte[] bytes) {
        return "\"" + Base64.getEncoder().encodeToString(bytes) + "\"";
    }

    private static String cid(String prefix, ByteString commitment) {
        byte[] bytes = ByteString.fromHex(prefix).concat(commitment).toByteArray();
        return "{\"/\":\"b" + BaseEncoding.base32().lowerCase().omitPadding().encode(bytes) + "\"}";
    }
}
