package cuzk4j.engine;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.params.ParameterWatch;
import cuzk4j.engine.runtime.Failures;
import cuzk4j.engine.runtime.LockedScheduler;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.engine.scheduler.Scheduler;
import cuzk4j.engine.scheduler.Submission;
import cuzk4j.engine.scheduler.Submission.Origin;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.math.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The work that the engine gives itself. It loads what should be there before the first job, at the start and as files
 * arrive. It proves a sample with each circuit that has failed, or whose files have changed. No failure here is fatal.
 */
final class Maintenance {
    static final Duration SCAN_PERIOD = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** A sample that no provider will send, so that no caller joins it. */
    private static final SampleOptions SAMPLE = new SampleOptions(1, 1, 1, -1);

    private final Supplier<EngineConfig> settings;
    private final LockedScheduler locked;
    private final ParameterWatch watch;
    private final Executor background;
    private final Backoff backoff = new Backoff();

    /** Hashing waits for this, so that the first loads have the disk to themselves. */
    private volatile boolean warm;

    Maintenance(Supplier<EngineConfig> settings, LockedScheduler locked, ParameterWatch watch, Executor background) {
        this.settings = settings;
        this.locked = locked;
        this.watch = watch;
        this.background = background;
    }

    /** Blocks until all is loaded. The loads wait in the queue until a card is ready. */
    void begin() {
        EngineConfig config = settings.get();
        try {
            CompletableFuture<Void> unwatched = all(config.get(Setting.PRELOAD).stream()
                    .filter(circuit -> !config.get(Setting.WARM_UP) || !watch.covers(circuit))
                    .map(this::preload)
                    .toList());
            all(config.get(Setting.WARM_UP) ? List.of(unwatched, followFiles()) : List.of(unwatched))
                    .join();
        } finally {
            warm = true;
            locked.post(new Event.Warmed());
        }
    }

    /** Call it once in each {@link #SCAN_PERIOD}. */
    @SuppressWarnings("FutureReturnValueIgnored") // Each load and sample logs its own outcome.
    void rescan() {
        followFiles();
        for (CircuitId circuit : backoff.due(locked.ask(Scheduler::needingSample), SCAN_PERIOD)) {
            CompletableFuture<?> loaded =
                    urgent(circuit) || settings.get().get(Setting.PRELOAD).contains(circuit)
                            ? locked.preload(circuit)
                            : CompletableFuture.completedFuture(null);
            logged(
                            circuit,
                            "has proved a sample",
                            "could not prove a sample",
                            loaded.thenCompose(_ -> proveSample(circuit)))
                    .thenRun(() -> backoff.ended(circuit));
        }
    }

    /** Loads what a reload has added to the list, and tries again at once whatever has failed. */
    @SuppressWarnings("FutureReturnValueIgnored") // Each load logs its own outcome.
    void reloaded(List<CircuitId> preloadedBefore) {
        watch.resetFaults();
        locked.ask(Scheduler::needingSample).forEach(backoff::reset);
        for (CircuitId circuit : settings.get().get(Setting.PRELOAD)) {
            if (!preloadedBefore.contains(circuit)) {
                preload(circuit);
            }
        }
    }

    private CompletableFuture<Void> followFiles() {
        ParameterWatch.Changes changes = watch.scan(warm);
        changes.outdated().forEach(circuit -> locked.post(new Event.FilesChanged(circuit)));
        Stream.concat(changes.outdated().stream(), changes.arrived().stream()).forEach(backoff::reset);
        List<CompletableFuture<Void>> loads = new ArrayList<>();
        changes.arrived().stream().filter(Maintenance::urgent).forEach(circuit -> loads.add(warm(circuit)));
        settings.get().get(Setting.PRELOAD).stream()
                .filter(circuit -> changes.arrived().contains(circuit) && !urgent(circuit))
                .forEach(circuit -> loads.add(preload(circuit)));
        return all(loads);
    }

    private static boolean urgent(CircuitId circuit) {
        return KindPolicy.of(circuit.kind()).urgent();
    }

    private CompletableFuture<Void> preload(CircuitId circuit) {
        return logged(circuit, "is loaded", "could not be preloaded", locked.preload(circuit));
    }

    /** One proof also warms the host's code, which would otherwise be interpreted for the first real one. */
    private CompletableFuture<Void> warm(CircuitId circuit) {
        return logged(
                circuit,
                "is loaded",
                "could not be preloaded",
                locked.preload(circuit).thenCompose(_ -> proveSample(circuit)));
    }

    private CompletableFuture<Void> proveSample(CircuitId circuit) {
        // At a lower priority, steady sealing would keep a new key from ever having its trial.
        Priority priority = urgent(circuit) ? Priority.defaultFor(circuit.kind()) : Priority.NORMAL;
        return CompletableFuture.supplyAsync(
                        () -> Samples.request(circuit.kind(), circuit.defaultRegisteredProof(), SAMPLE, Workers.SERIAL),
                        background)
                .thenCompose(request -> locked.submit(
                                "warm-up-" + circuit, priority, request, Origin.WARM_UP, Submission.NO_CONNECTION)
                        .result())
                .thenAccept(result -> {
                    if (result.failure() != null) {
                        throw new EngineException(result.failure());
                    }
                });
    }

    private CompletableFuture<Void> logged(
            CircuitId circuit, String success, String otherwise, CompletableFuture<?> work) {
        return work.handle((_, thrown) -> {
            if (thrown == null) {
                LOG.info("{} {}", circuit, success);
            } else {
                Throwable cause =
                        thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
                Failure failure = Failures.of(cause);
                if (failure.cause() != Failure.Cause.SHUTDOWN && failure.cause() != Failure.Cause.CANCELLED) {
                    LOG.warn("{} {}: {}", circuit, otherwise, failure.message());
                    watch.suspect(circuit);
                }
            }
            return null;
        });
    }

    private static CompletableFuture<Void> all(List<CompletableFuture<Void>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }
}
