package cuzk4j.server.monitor;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import cuzk4j.engine.Engine;
import cuzk4j.engine.history.JobQuery;
import cuzk4j.engine.history.SearchResult;
import cuzk4j.protocol.Address;
import cuzk4j.server.monitor.HttpPort.Reply;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes of {@code daemon.status_listen}. */
final class StatusServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StatusServer.class);
    private static final Duration CONNECTION_LIFETIME = Duration.ofSeconds(20);
    private static final int DEFAULT_JOBS = 100;
    private static final String HEALTH = "/health/";
    private static final Reply NOT_FOUND = Reply.text(404, "not found; try /, /status, /jobs, /metrics or /health");

    private final Engine engine;
    private final StatusJson status;
    private final RecentSpans spans;
    private final Metrics metrics;

    /** Health checks have their own thread, so that no number of open pages makes a balancer give up on us. */
    private final ExecutorService checks = oneThread("http-health");

    private final ExecutorService pages = oneThread("http-pages");
    private final HttpPort port;
    private final Address.Tcp address;

    StatusServer(Address.Tcp address, Engine engine, StatusJson status, RecentSpans spans, Metrics metrics)
            throws IOException {
        this.engine = engine;
        this.status = status;
        this.spans = spans;
        this.metrics = metrics;
        port = new HttpPort(address.resolve(), CONNECTION_LIFETIME, this::route);
        this.address = new Address.Tcp(address.host(), port.port());
    }

    private static ExecutorService oneThread(String name) {
        return new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(HttpPort.MOST_CONNECTIONS),
                Thread.ofPlatform().name(name).daemon().factory());
    }

    Address address() {
        return address;
    }

    private CompletableFuture<Reply> route(QueryStringDecoder uri) {
        String path = uri.path();
        return switch (path) {
            case "/" -> resource("index.html", "text/html");
            case "/page.css" -> resource("page.css", "text/css");
            case "/page.js", "/panels.js", "/jobs.js", "/waterfall.js", "/problems.js", "/tips.js", "/dom.js" ->
                resource(path.substring(1), "text/javascript");
            // Dashboards written for cuzk fetch it from other origins.
            case "/status" -> on(pages, () -> json(status.of(engine.snapshot()), true));
            case "/jobs" -> jobs(uri);
            case "/timeline" -> {
                RecentSpans.Choice choice = new RecentSpans.Choice(
                        text(uri, "job"), number(uri, "serial", 0), Ints.saturatedCast(number(uri, "seconds", 0)));
                yield on(pages, () -> json(spans.toJson(engine.snapshot(), choice), false));
            }
            case "/metrics" ->
                on(pages, () -> new Reply(200, PrometheusTextFormatWriter.CONTENT_TYPE, metrics.scrape(), false));
            case "/health" -> on(checks, () -> health(HealthChecks.WHOLE));
            default ->
                path.startsWith(HEALTH)
                        ? on(checks, () -> health(path.substring(HEALTH.length())))
                        : completedFuture(NOT_FOUND);
        };
    }

    private static String text(QueryStringDecoder uri, String name) {
        return uri.parameters().getOrDefault(name, List.of("")).getFirst();
    }

    private static long number(QueryStringDecoder uri, String name, int otherwise) {
        Long number = Longs.tryParse(text(uri, name).isEmpty() ? Integer.toString(otherwise) : text(uri, name));
        if (number == null || number < 0) {
            throw new IllegalArgumentException(name + " must be a whole number, 0 or more");
        }
        return number;
    }

    /** The history searches on threads of its own, so that no other route waits for its file. */
    private CompletableFuture<Reply> jobs(QueryStringDecoder uri) {
        JobQuery query = JobQuery.parse(text(uri, "q"))
                .inStates(Splitter.on(',').omitEmptyStrings().splitToList(text(uri, "state")))
                .endedSince(Instant.now()
                        .minusSeconds(Math.min(Integer.MAX_VALUE, number(uri, "since", Integer.MAX_VALUE))));
        int limit = Ints.saturatedCast(number(uri, "limit", DEFAULT_JOBS));
        SearchResult.Request request = new SearchResult.Request(query, limit, number(uri, "summary", 0) > 0);
        return later(
                pages,
                () -> engine.search(request)
                        .thenCompose(found -> on(pages, () -> json(JobsJson.of(found, request.limit()), false))));
    }

    private static CompletableFuture<Reply> on(ExecutorService thread, Supplier<Reply> reply) {
        return later(thread, () -> completedFuture(reply.get()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The inner future is composed.
    private static CompletableFuture<Reply> later(ExecutorService thread, Supplier<CompletableFuture<Reply>> reply) {
        try {
            return CompletableFuture.supplyAsync(reply, thread)
                    .thenCompose(answer -> answer)
                    .exceptionally(defect -> {
                        LOG.error("a request to the status port failed", defect);
                        return Reply.text(500, "failed; the log has the reason");
                    });
        } catch (RejectedExecutionException _) {
            return completedFuture(Reply.text(503, "busy"));
        }
    }

    private static Reply json(JsonNode body, boolean shared) {
        return new Reply(200, "application/json", body.toString(), shared);
    }

    private Reply health(String name) {
        HealthChecks.Answer answer = HealthChecks.of(engine.health()).get(name);
        return answer == null ? NOT_FOUND : Reply.text(answer.passes() ? 200 : 503, Names.of(answer.state()));
    }

    private CompletableFuture<Reply> resource(String name, String type) {
        return on(pages, () -> {
            try {
                String body =
                        Resources.toString(Resources.getResource(StatusServer.class, name), StandardCharsets.UTF_8);
                return new Reply(200, type + "; charset=utf-8", body, false);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Override
    public void close() {
        checks.shutdownNow();
        pages.shutdownNow();
        port.close();
    }
}
