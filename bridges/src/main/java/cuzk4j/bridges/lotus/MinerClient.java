package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.bridges.lotus.MinerException.Reason;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** Calls the miner's JSON-RPC methods. */
final class MinerClient implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final MinerFinder finder;
    private final AtomicLong ids = new AtomicLong();

    /** The miner would take the header that offers HTTP/2 for the start of a websocket. */
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    MinerClient(MinerFinder finder) {
        this.finder = finder;
    }

    MinerAddress address() throws MinerException {
        return finder.find();
    }

    JsonNode call(String method, JsonNode... parameters) throws MinerException, InterruptedException {
        MinerAddress miner = finder.find();
        ObjectNode request = JSON.createObjectNode()
                .put("jsonrpc", "2.0")
                .put("id", ids.incrementAndGet())
                .put("method", "Filecoin." + method);
        request.putArray("params").addAll(List.of(parameters));
        HttpResponse<String> response = post(miner, request.toString());
        if (response.statusCode() == 401) {
            throw new MinerException(
                    Reason.DENIED, "the miner at " + miner + " does not take our token; " + MinerAddress.REMEDY);
        }
        JsonNode answer = parse(response.body());
        if (answer.hasNonNull("error")) {
            String message = answer.path("error").path("message").asText().replace(miner.token(), "<token>");
            throw message.contains("missing permission")
                    ? new MinerException(
                            Reason.DENIED, "our token lacks a right: " + message + "; " + MinerAddress.REMEDY)
                    : new MinerException(Reason.FAILED, "the miner refused " + method + ": " + message);
        }
        if (response.statusCode() != 200 || !answer.has("id")) {
            throw new MinerException(
                    Reason.AWAY, miner + " answers with status " + response.statusCode() + ", and not as a miner does");
        }
        return answer.path("result");
    }

    /** A request's own time limit would not cover the body of the answer. */
    private HttpResponse<String> post(MinerAddress miner, String body) throws MinerException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(uri(miner))
                .header("Authorization", "Bearer " + miner.token())
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        CompletableFuture<HttpResponse<String>> response =
                http.sendAsync(request, HttpResponse.BodyHandlers.ofString());
        String away = "no answer from the miner at " + miner;
        try {
            return response.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException _) {
            throw new MinerException(Reason.AWAY, away + " within " + TIMEOUT.toSeconds() + " s");
        } catch (ExecutionException e) {
            String reason = switch (e.getCause()) {
                case ConnectException _ -> miner.whyUnreachable();
                case IOException other -> String.valueOf(other.getMessage());
                case null, default -> e.toString();
            };
            throw new MinerException(Reason.AWAY, away + ": " + reason.replace(miner.token(), "<token>"));
        } finally {
            response.cancel(true);
        }
    }

    private static URI uri(MinerAddress miner) throws MinerException {
        try {
            return miner.url().toUri();
        } catch (UnknownHostException _) {
            throw new MinerException(Reason.AWAY, "no answer from the miner at " + miner + ": its name is not known");
        }
    }

    private static JsonNode parse(String body) {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException _) {
            return JSON.missingNode();
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
