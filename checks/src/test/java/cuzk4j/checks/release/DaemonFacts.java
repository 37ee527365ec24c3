package cuzk4j.checks.release;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** What a daemon shows after one good job and one bad one: protocol, HTTP, metrics, log and saved files. */
final class DaemonFacts {
    private static final String FAILED = "failed";

    /** In an order in which each succeeds or fails for good. */
    private static final List<String> STEERING = List.of(
            "status",
            "jobs",
            "resume",
            "evict wpost-2k",
            "preload wpost-2k",
            "enable 0",
            "reload",
            "cancel no-such-job");

    private final Facts facts = new Facts();
    private final Program program;
    private final Path log;
    private final int port;

    private DaemonFacts(Program program) throws IOException {
        this.program = program;
        this.log = program.directory().resolve("daemon.log");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = free.getLocalPort();
        }
    }

    /** Leaves {@code bench.json} and the {@link #savedRequest} of {@code badRequest} in the program's directory. */
    static Facts of(Program program, String badRequest) throws Exception {
        return new DaemonFacts(program).observe(badRequest);
    }

    static Path savedRequest(Program program) throws Exception {
        await("a saved request", () -> !savedRequests(program).isEmpty());
        return savedRequests(program).getFirst();
    }

    private static List<Path> savedRequests(Program program) throws IOException {
        try (Stream<Path> files = Files.list(program.directory().resolve(FAILED))) {
            return files.filter(file -> file.toString().endsWith(".json")).toList();
        }
    }

    private Facts observe(String badRequest) throws Exception {
        Files.createDirectories(program.directory().resolve(FAILED));
        Path socket = program.directory().resolve("sock");
        Process daemon = program.command(String.join(
                        " ",
                        "serve --backend cpu --listen unix://" + socket,
                        CommandFacts.TEST_FILES,
                        "--log-level error,cuzk4j.engine=debug --set logging.format=json --set logging.timeline=true",
                        "--set daemon.status_listen=127.0.0.1:" + port + " --set logging.failed_requests=" + FAILED))
                .redirectError(log.toFile())
                .start();
        try {
            await(
                    "the ready line",
                    () -> !daemon.isAlive() || Files.readString(log).contains("cuzk-daemon ready, serving on"));
            String address = " --addr " + socket;
            program.succeed("bench good.json -n 1 --warmup 0 --json bench.json" + address);
            addHttp();
            facts.add("a failed proof exits with "
                    + program.run("prove " + badRequest + " none" + address).status());
            addHttp();
            facts.add("a failed request is saved as " + savedRequest(program).getFileName());
            facts.addKeys("bench --json", Files.readString(program.directory().resolve("bench.json")));
            addMetrics(
                    "status --metrics",
                    program.succeed("status --metrics" + address).lines().filter(line -> line.startsWith("#")));
            addSteering(address);
        } finally {
            daemon.destroy();
            facts.add("SIGTERM exits with " + Program.await(daemon));
        }
        addLog();
        facts.addDigest(
                "cuzk's protocol",
                SubmitProofRequest.getDescriptor().getFile().toProto().toByteArray());
        return facts;
    }

    private void addSteering(String address) throws IOException, InterruptedException {
        facts.addKeys("jobs --json", program.succeed("jobs --json" + address));
        program.succeed("pause" + address);
        facts.addKeys("status --json", program.succeed("status --json" + address));
        facts.add("in a pause, /health/sealing says " + get("/health/sealing").strip());
        facts.addKeys("in a pause, /status", get("/status"));
        for (String command : STEERING) {
            facts.add("cuzk4j " + command + " exits with "
                    + program.run(command + address).status());
        }
    }

    private void addHttp() throws IOException, InterruptedException {
        facts.addKeys("/status", get("/status"));
        facts.addKeys("/timeline", get("/timeline"));
        facts.addKeys("/jobs", get("/jobs?state=completed,failed&limit=10"));
        facts.add("/health says " + get("/health").strip());
        facts.add("/health/sealing says " + get("/health/sealing").strip());
        addMetrics("/metrics", get("/metrics").lines());
        get("/");
    }

    private String get(String path) throws IOException, InterruptedException {
        try (HttpClient client = HttpClient.newHttpClient()) {
            HttpResponse<String> response = client.send(
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            String type =
                    response.headers().firstValue("Content-Type").orElse("").replaceFirst(";.*", "");
            facts.add(path + " answers " + response.statusCode() + " with " + type);
            return response.body();
        }
    }

    /** Types, and series with their labels. A histogram's bounds are a fact of their own, to keep the list short. */
    private void addMetrics(String source, Stream<String> lines) {
        lines.filter(line -> !line.isBlank() && !line.startsWith("# HELP"))
                .map(line -> line.startsWith("#") ? line : line.substring(0, line.lastIndexOf(' ')))
                .map(line -> line.replaceFirst("\\{.*(le=\"[^\"]*\").*", " $1"))
                .map(line -> line.replaceFirst("^(cuzk_build_info)\\{.*\\b(version)=.*", "$1 has $2"))
                .forEach(line -> facts.add(source + " " + line));
    }

    private void addLog() throws IOException {
        for (String line : Files.readAllLines(log)) {
            if (line.startsWith("{")) {
                facts.addKeys("log", line);
                JsonNode event = Facts.JSON.readTree(line);
                String logger = event.get("target").asText().replaceFirst("^(\\w+\\.\\w+).*", "$1");
                facts.add("log has " + event.get("level").asText() + " from " + logger);
            } else if (line.startsWith("TIMELINE") || line.startsWith("CUZK_TIMING")) {
                facts.add("log has "
                        + line.replaceFirst("^((?:[^,]*,){3})[^,]*", "$1JOB").replaceAll("\\d+", "N"));
            }
        }
    }

    private static void await(String what, Callable<Boolean> condition) throws Exception {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(5));
        while (!condition.call()) {
            if (Instant.now().isAfter(deadline)) {
                throw new AssertionError("waited in vain for " + what);
            }
            Thread.sleep(100);
        }
    }
}
