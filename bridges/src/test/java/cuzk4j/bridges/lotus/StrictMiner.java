package cuzk4j.bridges.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import cuzk4j.bridges.rig.Eventually;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A miner that refuses all that Lotus's server refuses, and fails the test at its end if it had to. */
public final class StrictMiner implements AutoCloseable {
    public static final String OPERATOR = "operator.secret.token";
    static final String CALLBACK = "callback.secret.token";
    static final String READER = "reader.secret.token";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, Integer> COUNTS = Map.of(
            "Filecoin.Version", 0,
            "Filecoin.Session", 0,
            "Filecoin.ActorAddress", 0,
            "Filecoin.ActorSectorSize", 1,
            "Filecoin.AuthVerify", 1,
            "Filecoin.WorkerConnect", 1,
            "Filecoin.ReturnSealCommit2", 3,
            "Filecoin.ReturnProveReplicaUpdate2", 3);
    private static final Set<String> READ_ONLY = Set.of(
            "Filecoin.Version",
            "Filecoin.Session",
            "Filecoin.AuthVerify",
            "Filecoin.ActorAddress",
            "Filecoin.ActorSectorSize");

    public record Returned(String method, JsonNode call, JsonNode proof, JsonNode error) {}

    final Map<String, List<String>> rights = new ConcurrentHashMap<>(Map.of(
            OPERATOR, List.of("read", "write", "sign", "admin"),
            CALLBACK, List.of("admin"),
            READER, List.of("read")));

    /** So many results are taken, but their connection breaks before the answer. */
    final AtomicInteger lostAnswers = new AtomicInteger();

    volatile int apiVersion = 66816;

    /** 0 while the chain node is away. */
    volatile long sectorSize = 2048;

    private final BlockingQueue<WorkerCaller> registered = new LinkedBlockingQueue<>();
    private final BlockingQueue<Returned> returned = new LinkedBlockingQueue<>();
    private final Set<JsonNode> reported = ConcurrentHashMap.newKeySet();
    private final List<Throwable> violations = new CopyOnWriteArrayList<>();
    private final int port;
    private volatile UUID session = UUID.randomUUID();
    private HttpServer server;

    private static final class Refusal extends Exception {
        Refusal(String message) {
            super(message);
        }
    }

    public StrictMiner() throws IOException {
        server = listen(0);
        port = server.getAddress().getPort();
    }

    String multiaddr() {
        return "/ip4/127.0.0.1/tcp/" + port + "/http";
    }

    public Map<String, String> environment(String token) {
        return Map.of("MINER_API_INFO", token + ":" + multiaddr());
    }

    public WorkerCaller nextWorker() throws InterruptedException {
        return Eventually.next(registered);
    }

    public Returned nextReturned() throws InterruptedException {
        return Eventually.next(returned);
    }

    boolean hasReturned() {
        return !returned.isEmpty();
    }

    /** Cuts every connection, as the end of its process would. */
    public void kill() {
        server.stop(0);
    }

    void restart() throws IOException {
        session = UUID.randomUUID();
        reconnect();
    }

    /** Is back after {@link #kill} as the same process, as after a fault of the network. */
    void reconnect() throws IOException {
        server = listen(port);
    }

    @Override
    public void close() {
        kill();
        assertThat(violations).isEmpty();
    }

    private HttpServer listen(int on) throws IOException {
        HttpServer started = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), on), 0);
        started.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        started.createContext("/", exchange -> {
            try (exchange) {
                handle(exchange);
            } catch (AssertionError | RuntimeException | InterruptedException e) {
                violations.add(e);
            }
        });
        started.start();
        return started;
    }

    private void handle(HttpExchange exchange) throws IOException, InterruptedException {
        assertThat(exchange.getRequestMethod() + " " + exchange.getRequestURI()).isEqualTo("POST /rpc/v0");
        assertThat(String.valueOf(exchange.getRequestHeaders().get("Connection"))
                        .toLowerCase(Locale.ROOT))
                .doesNotContain("upgrade");
        String authorization = exchange.getRequestHeaders().getFirst("Authorization");
        assertThat(authorization).startsWith("Bearer ");
        List<String> granted = rights.get(authorization.substring("Bearer ".length()));
        if (granted == null) {
            exchange.sendResponseHeaders(401, -1);
            return;
        }
        JsonNode request = JSON.readTree(exchange.getRequestBody());
        String method = request.path("method").asText();
        assertThat(request.path("jsonrpc").asText()).isEqualTo("2.0");
        assertThat(request.path("id").isNumber()).isTrue();
        assertThat(request.path("params").isArray()).isTrue();
        assertThat(COUNTS).containsEntry(method, request.path("params").size());
        ObjectNode answer = JSON.createObjectNode().put("jsonrpc", "2.0").set("id", request.get("id"));
        try {
            String needed = READ_ONLY.contains(method) ? "read" : "admin";
            if (!granted.contains(needed)) {
                throw new Refusal("missing permission to invoke '" + method + "' (need '" + needed + "')");
            }
            answer.putPOJO("result", run(method, request.path("params")));
        } catch (Refusal e) {
            answer.putObject("error").put("code", 1).put("message", e.getMessage());
        }
        if (method.startsWith("Filecoin.Return") && lostAnswers.getAndDecrement() > 0) {
            return;
        }
        byte[] body = JSON.writeValueAsString(answer).getBytes(UTF_8);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
    }

    private @Nullable Object run(String method, JsonNode parameters) throws Refusal, InterruptedException {
        switch (method) {
            case "Filecoin.Version" -> {
                return Map.of("Version", "1.36.2", "APIVersion", apiVersion, "BlockDelay", 30);
            }
            case "Filecoin.Session" -> {
                return session.toString();
            }
            case "Filecoin.ActorAddress" -> {
                return "f01000";
            }
            case "Filecoin.ActorSectorSize" -> {
                assertThat(parameters.path(0).asText()).isEqualTo("f01000");
                if (sectorSize == 0) {
                    throw new Refusal("the chain node is away");
                }
                return sectorSize;
            }
            case "Filecoin.AuthVerify" -> {
                List<String> granted = rights.get(parameters.path(0).asText());
                if (granted == null) {
                    throw new Refusal(
                            "JWT Verification failed for " + parameters.path(0).asText());
                }
                return granted;
            }
            case "Filecoin.WorkerConnect" -> connect(parameters.path(0).asText());
            default -> take(new Returned(method, parameters.path(0), parameters.path(1), parameters.path(2)));
        }
        return null;
    }

    private void connect(String url) throws Refusal, InterruptedException {
        assertThat(url).matches("http://(127\\.0\\.0\\.1|localhost):\\d+/rpc/v0");
        WorkerCaller worker = new WorkerCaller(URI.create(url), CALLBACK);
        try {
            assertThat(worker.result("Version").intValue()).isEqualTo(67328);
            assertThat(UUID.fromString(worker.result("Session").asText())).isNotEqualTo(new UUID(0, 0));
            assertThat(worker.result("Info").path("Resources").path("CPUs").intValue())
                    .isPositive();
            assertThat(worker.result("TaskTypes").isObject()).isTrue();
        } catch (IOException e) {
            throw new Refusal("connecting remote storage failed: " + e);
        }
        registered.add(worker);
    }

    private void take(Returned result) throws Refusal {
        assertThat(result.call().fieldNames()).toIterable().containsExactlyInAnyOrder("Sector", "ID");
        assertThat(result.call().at("/Sector/Miner").isIntegralNumber()).isTrue();
        assertThat(result.call().at("/Sector/Number").isIntegralNumber()).isTrue();
        if (result.error().isNull()) {
            assertThat(result.proof().isTextual()).isTrue();
        } else {
            assertThat(result.proof().isNull()).isTrue();
            assertThat(result.error().path("Code").isInt()).isTrue();
            assertThat(result.error().path("Message").isTextual()).isTrue();
        }
        if (!reported.add(result.call())) {
            throw new Refusal("result for call " + result.call() + " already reported");
        }
        returned.add(result);
    }
}
