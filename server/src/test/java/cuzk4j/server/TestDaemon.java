package cuzk4j.server;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.ProvingEngineGrpc.ProvingEngineBlockingStub;
import cuzk.v1.ProvingEngineGrpc.ProvingEngineFutureStub;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeTime;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.server.config.Config;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A daemon in this process, on a fake card and seeded parameters, with one client. */
final class TestDaemon implements AutoCloseable {
    final FakeCard card;
    final Daemon daemon;
    final DaemonClient client;
    private final Path directory;

    /** Returns before the daemon is ready. */
    TestDaemon(Path directory, FakeCard card, Map<String, String> settings) throws IOException {
        this(directory, card, Config.defaults(onLoopback(settings)));
    }

    TestDaemon(Path directory, FakeCard card, Config config) throws IOException {
        this(directory, card, config, () -> engine(config, card, directory));
    }

    TestDaemon(Path directory, FakeCard card, Config config, Supplier<Engine> engines) throws IOException {
        this.directory = directory;
        this.card = card;
        daemon = Daemon.start(config, engines);
        client = DaemonClient.connect(daemon.address().toString());
    }

    /** The long keepalive lets a test hold room with an upload that has stopped. */
    static Map<String, String> onLoopback(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(Map.of(
                "daemon.listen", "127.0.0.1:0",
                "daemon.status_listen", "127.0.0.1:0",
                "daemon.keepalive", "10m",
                "memory.total_budget", "16GiB"));
        all.putAll(settings);
        return all;
    }

    static TestDaemon ready(Path directory, Map<String, String> settings) throws IOException {
        TestDaemon started = new TestDaemon(directory, new FakeCard(0), settings);
        started.daemon.awaitReady();
        return started;
    }

    static TestDaemon ready(Path directory) throws IOException {
        return ready(directory, Map.of());
    }

    static Engine engine(Config config, FakeCard card, Path directory) {
        return new Engine(
                config.engine().with(Setting.WARM_UP, false),
                List.of(card.spec()),
                ParameterStore.seeded(directory, 1),
                new FakeTime());
    }

    /** For an engine on the system's time, skipping this changes nothing. */
    FakeTime time() {
        return daemon.engine().time() instanceof FakeTime time ? time : new FakeTime();
    }

    ProvingEngineBlockingStub stub() {
        return ProvingEngineGrpc.newBlockingStub(client.channel()).withDeadlineAfter(Waiting.TIMEOUT);
    }

    ProvingEngineFutureStub futureStub() {
        return ProvingEngineGrpc.newFutureStub(client.channel());
    }

    void assertProves(SubmitProofRequest request) {
        assertProves(Waiting.get(client.proveAsync(request)), request);
    }

    void assertProves(AwaitProofResponse answer, SubmitProofRequest request) {
        WireRequests.assertProves(answer, request, directory);
    }

    /** The sum of the series that start with this text. */
    long metric(String start) {
        return (long) client.metrics()
                .lines()
                .filter(line -> line.startsWith(start))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow();
    }

    void awaitMetric(String start, long value) {
        Waiting.until(() -> metric(start) == value);
    }

    /** Takes this much of the room for sealing requests, until the result is closed. */
    RawCaller occupy(int bytes) throws IOException {
        RawCaller caller = new RawCaller(daemon.address()).beginProve(bytes);
        awaitMetric("cuzk_receiving_bytes", bytes);
        return caller;
    }

    ServingStatus health() {
        return health("");
    }

    ServingStatus health(String service) {
        return HealthGrpc.newBlockingStub(client.channel())
                .check(HealthCheckRequest.newBuilder().setService(service).build())
                .getStatus();
    }

    URI url(String path) {
        return URI.create("http://" + daemon.monitor().address().orElseThrow() + path);
    }

    HttpResponse<String> http(String path) throws IOException, InterruptedException {
        try (HttpClient http = HttpClient.newHttpClient()) {
            return http.send(HttpRequest.newBuilder(url(path)).build(), HttpResponse.BodyHandlers.ofString());
        }
    }

    @Override
    public void close() {
        card.release();
        client.close();
        time().skipWhile(daemon::close);
    }
}
