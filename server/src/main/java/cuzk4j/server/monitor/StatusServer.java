package cuzk4j.server.monitor;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.server.config.Address;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** The read-only HTTP server on {@code daemon.status_listen}. */
final class StatusServer implements AutoCloseable {
    private static final String JSON = "application/json";
    private static final String TEXT = "text/plain; charset=utf-8";

    private record Reply(int code, String type, String body) {}

    private final Supplier<Snapshot> snapshots;
    private final StatusJson status;
    private final RecentSpans spans;
    private final Metrics metrics;
    private final Address.Tcp address;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    StatusServer(
            Address.Tcp address, Supplier<Snapshot> snapshots, StatusJson status, RecentSpans spans, Metrics metrics)
            throws IOException {
        this.snapshots = snapshots;
        this.status = status;
        this.spans = spans;
        this.metrics = metrics;
        server = HttpServer.create(address.resolve(), 0);
        this.address = new Address.Tcp(address.host(), server.getAddress().getPort());
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    Address address() {
        return address;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String method = exchange.getRequestMethod();
            String path = exchange.getRequestURI().getPath();
            boolean head = method.equals("HEAD");
            Reply reply = head || method.equals("GET") ? route(path) : new Reply(405, TEXT, "only GET is served\n");
            exchange.getResponseHeaders().set("Content-Type", reply.type());
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.getResponseHeaders().set("Content-Security-Policy", "default-src 'self'; img-src data:");
            if (path.equals("/status")) {
                // Dashboards written for cuzk fetch it from other origins.
                exchange.getResponseHeaders().set("Access-Control-Allow-Origin", "*");
            }
            byte[] body = reply.body().getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(reply.code(), head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Reply route(String path) throws IOException {
        return switch (path) {
            case "/" -> resource("index.html", "text/html");
            case "/page.css" -> resource("page.css", "text/css");
            case "/page.js", "/waterfall.js", "/dom.js" -> resource(path.substring(1), "text/javascript");
            case "/status" -> new Reply(200, JSON, status.of(snapshots.get()).toString());
            case "/timeline" ->
                new Reply(200, JSON, spans.toJson(snapshots.get().uptime()).toString());
            case "/metrics" -> new Reply(200, PrometheusTextFormatWriter.CONTENT_TYPE, metrics.scrape());
            case "/health" -> health(snapshots.get().phase());
            default -> new Reply(404, TEXT, "not found; try /, /status, /metrics or /health\n");
        };
    }

    private static Reply health(Snapshot.Phase phase) {
        return new Reply(phase == Snapshot.Phase.SERVING ? 200 : 503, TEXT, Names.of(phase) + "\n");
    }

    private static Reply resource(String name, String type) throws IOException {
        try (InputStream in = Objects.requireNonNull(StatusServer.class.getResourceAsStream(name), name)) {
            return new Reply(200, type + "; charset=utf-8", new String(in.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
