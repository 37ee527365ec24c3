package cuzk4j.engine.params;

import cuzk4j.engine.host.Threads;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.OutOfDescriptorsException;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.math.Workers;
import cuzk4j.math.ffi.Libc;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads each parameter file and prepared key through once, on a thread of low priority, so that a flipped bit is known
 * before a deadline.
 */
final class Hasher {
    private static final Logger LOG = LoggerFactory.getLogger(Hasher.class);

    /** What the cache holds for a prepared key that matched its own checksum. */
    private static final String INTACT = "intact";

    private final Parameters parameters;
    private final Set<Stamp> begun = ConcurrentHashMap.newKeySet();
    private final Map<Stamp, String> damage = new ConcurrentHashMap<>();
    private final ExecutorService thread = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Threads.named("hasher"),
            new ThreadPoolExecutor.DiscardPolicy());

    Hasher(Parameters parameters) {
        this.parameters = parameters;
    }

    /** Has the chosen files checked, unless they have been. Test parameters have no digest to be checked against. */
    void check(CircuitId circuit, Parameters.Choice choice) {
        Stamp original = choice.original();
        Stamp prepared = choice.preparedFile();
        if (original != null && !parameters.store().isTest()) {
            later(original, () -> checkOriginal(circuit, original));
        }
        if (original != null && prepared != null) {
            later(prepared, () -> checkPrepared(circuit, original, prepared));
        }
    }

    /** What was found to be wrong with the chosen {@code .params} file. */
    Optional<String> damage(Parameters.Choice choice) {
        return Optional.ofNullable(choice.original()).map(damage::get);
    }

    /** Has every file checked again that the cache does not vouch for. */
    void forget() {
        begun.clear();
    }

    void close() {
        thread.shutdown();
    }

    private void later(Stamp file, Runnable check) {
        if (begun.add(file)) {
            thread.execute(() -> {
                Libc.lowerThreadPriority();
                try {
                    stopIfOver(file);
                    check.run();
                } catch (CancellationException | OutOfDescriptorsException _) {
                    begun.remove(file);
                }
            });
        }
    }

    private void checkOriginal(CircuitId circuit, Stamp file) {
        Optional<String> problem;
        try {
            String digest = parameters.cache().get(file).orElseGet(() -> {
                LOG.info("checking {} in the background", file.path());
                return parameters.hash(file, bytes -> pace(file, bytes));
            });
            problem = parameters.store().mismatch(circuit, file.path(), digest);
        } catch (ParameterException unreadable) {
            problem = Optional.of(String.valueOf(unreadable.getMessage()));
        }
        problem.ifPresentOrElse(
                message -> {
                    damage.put(file, message);
                    LOG.warn("{} is at risk: {}", circuit, message);
                },
                () -> damage.remove(file));
    }

    private void checkPrepared(CircuitId circuit, Stamp original, Stamp file) {
        if (parameters.cache().get(file).isPresent()) {
            return;
        }
        Workers stoppable = (count, body) -> IntStream.range(0, count).forEach(item -> {
            pace(file, file.bytes() / count);
            body.accept(item);
        });
        try {
            PreparedFile.requireIntact(file.path(), ParameterFile.inspect(original.path()), stoppable);
            parameters.remember(file, INTACT);
        } catch (ParameterException e) {
            if (!e.path().equals(Optional.of(original.path()))) {
                parameters.rejectPrepared(circuit, file, String.valueOf(e.getMessage()));
            }
        }
    }

    private void pace(Stamp file, long bytes) {
        parameters.throttle().acquireSpare(bytes, thread::isShutdown);
        stopIfOver(file);
    }

    private void stopIfOver(Stamp file) {
        if (thread.isShutdown() || !Stamp.of(file.path()).equals(file)) {
            throw new CancellationException();
        }
    }
}
