package cuzk4j.engine;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Treatment;
import cuzk4j.engine.params.ParameterWatch;
import cuzk4j.engine.runtime.Failures;
import cuzk4j.engine.runtime.LockedScheduler;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.engine.scheduler.Submission.Origin;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.math.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads what should be there before the first job: at the start, and later as files arrive. No failure here is fatal. */
final class Startup {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** A sample that no provider will send, so that no caller joins it. */
    private static final SampleOptions WARM_UP = new SampleOptions(1, 1, 1, -1);

    private final Supplier<EngineConfig> settings;
    private final LockedScheduler driver;
    private final ParameterWatch watch;
    private final Executor background;

    Startup(Supplier<EngineConfig> settings, LockedScheduler driver, ParameterWatch watch, Executor background) {
        this.settings = settings;
        this.driver = driver;
        this.watch = watch;
        this.background = background;
    }

    /** Blocks until all is loaded. The loads wait in the queue until a card is ready. */
    void begin() {
        EngineConfig config = settings.get();
        try {
            CompletableFuture<Void> unwatched = all(config.preload().stream()
                    .filter(circuit -> !config.warmUp() || !watch.covers(circuit))
                    .map(this::preload)
                    .toList());
            all(config.warmUp() ? List.of(unwatched, loadArrivals()) : List.of(unwatched))
                    .join();
        } finally {
            driver.post(new Event.Warmed());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Each load logs its own outcome.
    void rescan() {
        loadArrivals();
    }

    /** Loads what a reload has added to the list. */
    @SuppressWarnings("FutureReturnValueIgnored") // Each load logs its own outcome.
    void preloadAdded(List<CircuitId> before) {
        settings.get().preload().stream()
                .filter(circuit -> !before.contains(circuit))
                .forEach(circuit -> preload(circuit));
    }

    private CompletableFuture<Void> loadArrivals() {
        List<CircuitId> arrived = watch.scan();
        List<CompletableFuture<Void>> loads = new ArrayList<>();
        arrived.stream().filter(Startup::urgent).forEach(circuit -> loads.add(warm(circuit)));
        settings.get().preload().stream()
                .filter(circuit -> arrived.contains(circuit) && !urgent(circuit))
                .forEach(circuit -> loads.add(preload(circuit)));
        return all(loads);
    }

    private static boolean urgent(CircuitId circuit) {
        return Treatment.of(circuit.kind()).urgent();
    }

    private CompletableFuture<Void> preload(CircuitId circuit) {
        return logged(circuit, driver.preload(circuit));
    }

    /** One proof also warms the host's code, which would otherwise be interpreted for the first real one. */
    private CompletableFuture<Void> warm(CircuitId circuit) {
        CompletableFuture<ProofRequest> sample = CompletableFuture.supplyAsync(
                () -> Samples.request(circuit.kind(), circuit.defaultRegisteredProof(), WARM_UP, Workers.SERIAL),
                background);
        return logged(
                circuit,
                driver.preload(circuit)
                        .thenCompose(_ -> sample)
                        .thenCompose(request -> driver.submit(
                                        "warm-up-" + circuit,
                                        Priority.defaultFor(circuit.kind()),
                                        request,
                                        Origin.WARM_UP)
                                .result())
                        .thenAccept(result -> {
                            if (result.failure() != null) {
                                throw new EngineException(result.failure());
                            }
                        }));
    }

    private CompletableFuture<Void> logged(CircuitId circuit, CompletableFuture<?> load) {
        return load.handle((_, thrown) -> {
            if (thrown == null) {
                LOG.info("{} is loaded", circuit);
            } else {
                Throwable cause =
                        thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
                Failure failure = Failures.of(cause);
                if (failure.cause() != Failure.Cause.SHUTDOWN) {
                    LOG.warn("{} could not be preloaded: {}", circuit, failure.message());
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
