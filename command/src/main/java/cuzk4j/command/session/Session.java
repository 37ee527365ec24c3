package cuzk4j.command.session;

import cuzk.control.v1.CircuitReport;
import cuzk.control.v1.JobReport;
import cuzk.control.v1.KeyPlacement;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.GPUStatus;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.DaemonException;
import cuzk4j.command.files.Directories;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Progress;
import cuzk4j.engine.Engine;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import cuzk4j.server.log.StandardError;
import cuzk4j.support.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a daemon, and that daemon too if it runs in this process. Jobs travel over gRPC either way, so a
 * command proves and measures exactly what Curio would get.
 */
public final class Session implements AutoCloseable {
    private final DaemonClient client;
    private final @Nullable Daemon daemon;
    private final @Nullable StandardError log;
    private final PrintWriter err;

    private Session(DaemonClient client, @Nullable Daemon daemon, @Nullable StandardError log, PrintWriter err) {
        this.log = log;
        this.client = client;
        this.daemon = daemon;
        this.err = err;
    }

    public static Session remote(DaemonClient client, PrintWriter err) {
        return new Session(client, null, null, err);
    }

    /** Keys that keep a daemon in this process off the addresses and files of one that serves with the same config. */
    public static Map<String, String> embeddedSettings() {
        return Map.of(
                "daemon.listen", "unix://" + Directories.scratch().resolve("sock"),
                "daemon.status_listen", "",
                "daemon.tls_certificate", "",
                "daemon.tls_key", "",
                "daemon.tls_client_ca", "",
                "logging.trace_file", "",
                "logging.failed_requests", "",
                "history.directory", "",
                "srs.preload", "[]");
    }

    /** Starts a daemon that loads only what it is asked for, and waits until its cards have passed their test. */
    public static Session embedded(
            Config config, BackendKind backend, ParameterStore store, boolean unblinded, PrintWriter err)
            throws IOException {
        List<CardSpec> cards = backend.cards(config);
        EngineConfig engine = config.engine()
                .with(Setting.WARM_UP, false)
                .with(Setting.UNBLINDED, unblinded)
                .with(Setting.DRAIN_TIMEOUT, Duration.ZERO);
        Daemon daemon = Daemon.start(config, () -> new Engine(engine, cards, store));
        try (Progress _ = Progress.start(err, "starting the back end")) {
            daemon.awaitReady();
            return new Session(DaemonClient.connect(daemon.address().toString()), daemon, StandardError.detach(), err);
        } catch (RuntimeException e) {
            daemon.close();
            throw e;
        }
    }

    public DaemonClient client() {
        return client;
    }

    /** Returns the seconds that it took. If this caller may only prove, the first job loads the key instead. */
    public double preload(CircuitId id) {
        try (Progress progress = progress("loading " + id)) {
            return DaemonException.ifOffered(() -> client.preload(id.toString()))
                            .isPresent()
                    ? progress.seconds()
                    : 0;
        }
    }

    /** Unloads a circuit, so that the next has the cards to itself. A running daemon's keys are its operator's. */
    public void makeRoom(CircuitId id) {
        if (daemon != null && !KindPolicy.of(id.kind()).urgent()) {
            client.evict(id.toString());
        }
    }

    public String cardNames() {
        return client.status().getGpusList().stream().map(GPUStatus::getName).collect(Collectors.joining(", "));
    }

    /** Proves one request, and fails the command unless the job completes. */
    public AwaitProofResponse prove(SubmitProofRequest request) {
        try (Progress _ = progress("proving")) {
            return completed(client.prove(request));
        }
    }

    /** What the daemon says of the circuit of a job that has ended. An older daemon says nothing. */
    public Optional<CircuitReport> circuitOf(AwaitProofResponse answer) {
        try {
            List<String> circuit = client.jobs().getRecentList().stream()
                    .filter(job -> job.getJobId().equals(answer.getJobId()))
                    .map(JobReport::getCircuit)
                    .limit(1)
                    .toList();
            return client.daemonStatus().getCircuitsList().stream()
                    .filter(report -> circuit.contains(report.getId()))
                    .findAny();
        } catch (DaemonException _) {
            return Optional.empty();
        }
    }

    public static boolean isPrepared(CircuitReport circuit) {
        return circuit.getPlacementsList().stream().anyMatch(KeyPlacement::getPrepared);
    }

    public static AwaitProofResponse completed(AwaitProofResponse answer) {
        if (answer.getStatus() != AwaitProofResponse.Status.COMPLETED) {
            throw new CommandFailure("the job ended as %s: %s".formatted(answer.getStatus(), answer.getErrorMessage()));
        }
        return answer;
    }

    private Progress progress(String title) {
        return Progress.start(err, title)
                .following(() -> daemon == null ? "" : activity(daemon.engine().snapshot()));
    }

    private static String activity(Snapshot now) {
        for (Snapshot.KeyStatus key : now.keys()) {
            if (!key.loaded()) {
                return "parameters " + Units.percent(key.progress());
            }
        }
        List<Snapshot.PartitionStatus> partitions =
                now.jobs().stream().flatMap(job -> job.partitions().stream()).toList();
        long proved = partitions.stream()
                .filter(partition -> partition.cardNanos() > 0)
                .count();
        return partitions.size() > 1 ? "%d of %d partitions".formatted(proved, partitions.size()) : "";
    }

    @Override
    public void close() {
        client.close();
        if (daemon != null) {
            daemon.close();
        }
        if (log != null) {
            log.flush();
            log.close();
        }
    }
}
