package cuzk4j.engine;

import cuzk4j.engine.scheduler.Event;
import cuzk4j.engine.scheduler.Event.Verdict;
import cuzk4j.filecoin.CircuitId;
import cuzk4j.filecoin.ParameterStore;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.ParameterFile;
import cuzk4j.groth16.SrsSource;
import cuzk4j.groth16.VerifyingKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parameter store, with a memory: a file that its digest showed to be damaged is refused until it changes. */
final class Parameters {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    private record Version(Path path, FileTime modified) {}

    private record Damage(Optional<Version> version, String message) {}

    private final ParameterStore store;
    private final Map<CircuitId, Damage> damaged = new ConcurrentHashMap<>();

    Parameters(ParameterStore store) {
        this.store = store;
    }

    boolean hasFile(CircuitId circuit) {
        return store.locate(circuit).isPresent();
    }

    boolean seeded() {
        return store.isSeeded();
    }

    Optional<String> problem(CircuitId circuit) {
        return knownDamage(circuit).or(() -> store.problem(circuit));
    }

    /** Fails before a circuit is compiled for nothing. */
    void require(CircuitId circuit) {
        refuse(problem(circuit));
    }

    SrsSource open(CircuitId circuit) {
        refuse(knownDamage(circuit));
        return store.open(circuit);
    }

    /** The key to verify under: a file's own, which the store has vetted, or else the one made from the seed. */
    VerifyingKey trustedKey(CircuitId circuit, SrsSource source, VerifyingKey loaded) {
        if (source instanceof ParameterFile file) {
            return file.verifyingKey();
        }
        store.recordKey(circuit, loaded);
        return loaded;
    }

    Event.Diagnosed diagnose(CircuitId circuit) {
        if (store.isSeeded()) {
            return new Event.Diagnosed(circuit, Verdict.INTACT, "the parameters come from a seed");
        }
        Optional<Version> version = version(circuit);
        String name = version.map(found -> found.path.toString()).orElse(circuit.fileStem());
        LOG.warn("proofs of {} do not verify: checking {}", circuit, name);
        Optional<String> problem = store.digestProblem(circuit, _ -> {});
        if (problem.isPresent()) {
            damaged.put(circuit, new Damage(version, problem.get()));
            return new Event.Diagnosed(circuit, Verdict.DAMAGED, problem.get());
        }
        return store.isTest()
                ? new Event.Diagnosed(circuit, Verdict.UNKNOWN, name + " has no published digest to be checked against")
                : new Event.Diagnosed(circuit, Verdict.INTACT, name + " has the published digest");
    }

    private static void refuse(Optional<String> problem) {
        if (problem.isPresent()) {
            throw new ParameterException(problem.get());
        }
    }

    private Optional<String> knownDamage(CircuitId circuit) {
        return Optional.ofNullable(damaged.get(circuit))
                .filter(damage -> damage.version.equals(version(circuit)))
                .map(Damage::message);
    }

    private Optional<Version> version(CircuitId circuit) {
        return store.locate(circuit).flatMap(path -> {
            try {
                return Optional.of(new Version(path, Files.getLastModifiedTime(path)));
            } catch (IOException gone) {
                return Optional.empty();
            }
        });
    }
}
