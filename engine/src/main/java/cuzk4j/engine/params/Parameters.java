package cuzk4j.engine.params;

import cuzk4j.engine.scheduler.Event;
import cuzk4j.engine.scheduler.Event.Verdict;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.SrsSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parameter store, with a memory: a file that its digest showed to be damaged is refused until it changes. */
public final class Parameters {
    private static final Logger LOG = LoggerFactory.getLogger(Parameters.class);

    /** What can be learnt of a file without reading it. If that is unchanged, so is the verdict on the file. */
    record Stamp(Path path, long bytes, long modifiedNanos, boolean readable) {
        static Stamp of(Path path) {
            try {
                BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
                return new Stamp(
                        path,
                        attributes.size(),
                        attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS),
                        Files.isReadable(path));
            } catch (IOException unreadable) {
                return new Stamp(path, 0, 0, false);
            }
        }
    }

    private record Damage(List<Stamp> stamps, String message) {}

    private final ParameterStore store;
    private final Map<CircuitId, Damage> damaged = new ConcurrentHashMap<>();

    public Parameters(ParameterStore store) {
        this.store = store;
    }

    /** The circuit's files in all directories, with the marks of unfinished downloads. */
    List<Stamp> stamps(CircuitId circuit) {
        if (store.isSeeded()) {
            return List.of();
        }
        return store.directories().stream()
                .map(directory -> directory.resolve(circuit.fileStem() + ".params"))
                .flatMap(file -> Stream.of(file, ParameterStore.downloadMark(file)))
                .filter(Files::exists)
                .map(Stamp::of)
                .toList();
    }

    boolean seeded() {
        return store.isSeeded();
    }

    Optional<String> problem(CircuitId circuit) {
        return knownDamage(circuit).or(() -> store.problem(circuit));
    }

    /** Fails before a circuit is compiled for nothing. */
    public void require(CircuitId circuit) {
        refuse(problem(circuit));
    }

    public SrsSource open(CircuitId circuit) {
        refuse(knownDamage(circuit));
        return store.plain().open(circuit);
    }

    /** The key to verify under: a file's own, which the store has vetted, or else the one made from the seed. */
    public VerifyingKey trustedKey(CircuitId circuit, SrsSource source, VerifyingKey loaded) {
        if (source instanceof ParameterFile file) {
            return file.verifyingKey();
        }
        store.recordKey(circuit, loaded);
        return loaded;
    }

    public Event.Diagnosed diagnose(CircuitId circuit) {
        if (store.isSeeded()) {
            return new Event.Diagnosed(circuit, Verdict.INTACT, "the parameters come from a seed");
        }
        List<Stamp> stamps = stamps(circuit);
        String name = store.locate(circuit).map(Path::toString).orElse(circuit.fileStem());
        LOG.warn("proofs of {} do not verify: checking {}", circuit, name);
        Optional<String> problem = store.digestProblem(circuit, _ -> {});
        if (problem.isPresent()) {
            damaged.put(circuit, new Damage(stamps, problem.get()));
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
                .filter(damage -> damage.stamps.equals(stamps(circuit)))
                .map(Damage::message);
    }
}
