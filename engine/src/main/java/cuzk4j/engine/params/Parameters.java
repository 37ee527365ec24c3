package cuzk4j.engine.params;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.engine.scheduler.Event.Verdict;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterManifest;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.filecoin.params.PreparedChoice;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.support.IoText;
import cuzk4j.support.ReadThrottle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parameter store, with a memory: a file that was found to be damaged is not opened again until it changes. */
public final class Parameters {
    private static final Logger LOG = LoggerFactory.getLogger(Parameters.class);

    /** A copy that has not grown for this long is taken to have been given up. */
    private static final Duration GROWTH_PAUSE = Duration.ofSeconds(30);

    /**
     * What a load of a circuit gets.
     *
     * @param original null for a seed
     * @param preparedFile null for a seed, and for the plain form
     */
    record Choice(@Nullable Stamp original, @Nullable Stamp preparedFile, boolean prepared) {
        Choice plain() {
            return new Choice(original, null, false);
        }
    }

    /** The source that a load was given, and what was chosen for it before any suspension. */
    private record Opened(Choice choice, SrsSource source) {}

    /** The stamp is null for a seed. */
    private record Damage(@Nullable Stamp stamp, String message) {}

    private final ParameterStore base;
    private final Supplier<EngineConfig> config;
    private final DigestCache cache;
    private final ReadThrottle throttle;

    /** Originals whose proofs were wrong, and whose digests are too. */
    private final Map<CircuitId, Damage> damagedOriginals = new ConcurrentHashMap<>();

    /** Prepared keys whose damage does not show in their heads. */
    private final Map<CircuitId, Damage> damagedPrepared = new ConcurrentHashMap<>();

    /** The circuits that load their plain key for now, each with what it last loaded before that. */
    private final Map<CircuitId, Choice> suspended = new ConcurrentHashMap<>();

    /** By circuit, why a prepared key is not used. */
    private final Map<CircuitId, String> rejections = new ConcurrentHashMap<>();

    private final Map<CircuitId, Long> grewAt = new ConcurrentHashMap<>();
    private final Map<CircuitId, Opened> opened = new ConcurrentHashMap<>();

    public Parameters(ParameterStore store, Supplier<EngineConfig> config) {
        this.base = store;
        this.config = config;
        this.cache = new DigestCache(config.get().get(Setting.DIGEST_CACHE).orElse(null));
        this.throttle = new ReadThrottle(() -> config.get().get(Setting.MAX_READ_RATE));
    }

    /** Holds all reading of parameter files, by any card or for a digest, to {@code srs.max_read_rate}. */
    public ReadThrottle throttle() {
        return throttle;
    }

    /** The store under the settings in force. */
    ParameterStore store() {
        EngineConfig now = config.get();
        ParameterStore store = now.get(Setting.PREPARED_DIRECTORY)
                .map(base::withPreparedDirectory)
                .orElse(base);
        return now.get(Setting.USE_PREPARED) ? store : store.plain();
    }

    DigestCache cache() {
        return cache;
    }

    /** The circuit's {@code .params} files in all directories, with the marks of unfinished downloads. */
    List<Stamp> stamps(CircuitId circuit) {
        if (base.isSeeded()) {
            return List.of();
        }
        return files(circuit)
                .flatMap(file -> Stream.of(file, ParameterStore.downloadMark(file)))
                .filter(Files::exists)
                .map(Stamp::of)
                .toList();
    }

    private Stream<Path> files(CircuitId circuit) {
        return base.directories().stream().map(directory -> directory.resolve(circuit.fileStem() + ".params"));
    }

    /** Fails before a circuit is compiled for nothing. */
    public void require(CircuitId circuit) {
        readHead(
                circuit,
                () -> {
                    requireUsable(circuit);
                    return circuit;
                },
                _ -> {});
    }

    void requireUsable(CircuitId circuit) {
        refuse(knownDamage(circuit).or(() -> base.problem(circuit)));
    }

    /** What to do about a file that is missing or wrong. */
    String remedy(CircuitId circuit) {
        Optional<Path> file = base.locate(circuit);
        Path directory = file.map(found -> found.resolveSibling(""))
                .orElse(base.directories().getFirst());
        String first = arriving(circuit)
                ? "A download is under way. If it has stopped, run"
                : file.filter(found -> !Files.isReadable(found)).isPresent()
                        ? "Let the daemon's user read the file, or run"
                        : "No restart is needed. Run";
        return first + " on the daemon's host: " + base.commandToObtain(circuit, directory.toAbsolutePath());
    }

    /** Notes that the circuit's file has just grown, as one that is being copied does. */
    void growing(CircuitId circuit) {
        grewAt.put(circuit, System.nanoTime());
    }

    /** Curio downloads one file after another, so a missing one is on its way while any download is. */
    private boolean arriving(CircuitId circuit) {
        Long at = grewAt.get(circuit);
        List<CircuitId> downloads = stamps(circuit).isEmpty() ? CircuitId.all() : List.of(circuit);
        return (at != null && System.nanoTime() - at < GROWTH_PAUSE.toNanos())
                || downloads.stream().flatMap(this::files).anyMatch(ParameterStore::isDownloading);
    }

    /** By circuit, what is wrong with its prepared key. */
    public Map<CircuitId, String> rejections() {
        return Map.copyOf(rejections);
    }

    /** Reads the heads of the circuit's files, and notes which prepared keys are rejected. */
    Choice choose(CircuitId circuit) {
        ParameterStore store = store();
        if (store.isSeeded()) {
            return new Choice(null, null, store.seedsPrepared(circuit) && !damagedPrepared.containsKey(circuit));
        }
        PreparedChoice found = store.prepared(circuit);
        List<String> reasons = new ArrayList<>(found.passedOver());
        Stamp prepared = found.file().map(Stamp::of).orElse(null);
        Damage damage = damagedPrepared.get(circuit);
        if (damage != null && Objects.equals(damage.stamp, prepared)) {
            reasons.add(damage.message);
            prepared = null;
        }
        if (reasons.isEmpty()) {
            rejections.remove(circuit);
        } else {
            noteRejected(circuit, String.join("; ", reasons));
        }
        return new Choice(store.locate(circuit).map(Stamp::of).orElse(null), prepared, prepared != null);
    }

    /** Whether the last load got something else. */
    boolean differs(CircuitId circuit, Choice choice) {
        Opened last = opened.get(circuit);
        return last != null && !last.choice.equals(choice);
    }

    /** Forgets the last load if it got something else, and returns whether it did. So each change is reported once. */
    boolean takeChange(CircuitId circuit, Choice choice) {
        Opened last = opened.get(circuit);
        return last != null && !last.choice.equals(choice) && opened.remove(circuit, last);
    }

    /** The prepared key if there is a usable one, and otherwise the plain one. The caller closes a {@link BaseFile}. */
    public SrsSource open(CircuitId circuit) {
        return readHead(circuit, () -> openNow(circuit), late -> {
            if (late instanceof BaseFile file) {
                file.close();
            }
        });
    }

    private SrsSource openNow(CircuitId circuit) {
        refuse(knownDamage(circuit));
        Choice choice = choose(circuit);
        boolean prepared = choice.prepared && !suspended.containsKey(circuit);
        SrsSource source = (prepared ? base : base.plain()).open(circuit);
        if (prepared && choice.preparedFile != null && source instanceof ParameterFile original) {
            try {
                source = PreparedFile.open(choice.preparedFile.path(), original, circuit.circuit());
            } catch (ParameterException e) {
                rejectPrepared(circuit, choice.preparedFile, String.valueOf(e.getMessage()));
                choice = choice.plain();
            } catch (RuntimeException e) {
                original.close();
                throw e;
            }
        }
        opened.put(circuit, new Opened(choice, source));
        return source;
    }

    /** Reads within the stall timeout. The failure of a file that is still arriving is transient. */
    private <T> T readHead(CircuitId circuit, Supplier<T> read, Consumer<T> discard) {
        Supplier<T> classified = () -> {
            try {
                return read.get();
            } catch (ParameterException e) {
                throw arriving(circuit)
                        ? new EngineException(Failure.forNow(Failure.Cause.PARAMETERS, String.valueOf(e.getMessage())))
                        : e;
            }
        };
        return TimedRead.run(
                circuit.fileStem() + ".params", config.get().get(Setting.STALL_TIMEOUT), classified, discard);
    }

    /** Has loads get the plain key until {@link #resumePrepared}. Reads no file. */
    public void suspendPrepared(CircuitId circuit) {
        Opened last = opened.get(circuit);
        suspended.put(circuit, last == null ? new Choice(null, null, false) : last.choice);
    }

    public void resumePrepared(CircuitId circuit) {
        suspended.remove(circuit);
    }

    /** Rejects the prepared key that is suspended. The reason follows its name in a sentence. Reads no file. */
    public void rejectSuspended(CircuitId circuit, String reason) {
        Choice choice = suspended.get(circuit);
        if (choice != null && choice.prepared) {
            Stamp file = choice.preparedFile;
            rejectPrepared(
                    circuit,
                    file,
                    file == null
                            ? "the seed's prepared key " + reason
                            : ParameterException.describe(file.path(), reason));
            opened.computeIfPresent(
                    circuit, (_, last) -> last.source.prepared() ? last : new Opened(last.choice.plain(), last.source));
        }
    }

    /** Rejects a prepared key that a task has found at fault, unless another has taken its place. Reads no file. */
    public void rejectPrepared(CircuitId circuit, PreparedFile file, String message) {
        Opened last = opened.get(circuit);
        if (last != null && last.source.equals(file) && last.choice.preparedFile != null) {
            rejectPrepared(circuit, last.choice.preparedFile, message);
        }
    }

    void rejectPrepared(CircuitId circuit, @Nullable Stamp file, String message) {
        damagedPrepared.put(circuit, new Damage(file, message));
        noteRejected(circuit, message);
    }

    /** Gives every prepared key that failed another chance. */
    void resetFaults() {
        damagedPrepared.clear();
        if (base.isSeeded()) {
            rejections.clear();
        }
    }

    /** Changes whenever {@link #choose} may answer differently for the same {@code .params} files. */
    List<Object> preparedState(CircuitId circuit) {
        ParameterStore store = store();
        return List.of(
                store.preparedFiles(circuit).stream().map(Stamp::of).toList(),
                Optional.ofNullable(damagedPrepared.get(circuit)),
                store.seedsPrepared(circuit));
    }

    /** The circuits that have been loaded from what their files may still be. */
    Set<CircuitId> openedCircuits() {
        return Set.copyOf(opened.keySet());
    }

    /** The key to verify under: a file's own, which the store has vetted, or else the one made from the seed. */
    public VerifyingKey trustedKey(CircuitId circuit, SrsSource source, VerifyingKey loaded) {
        if (source instanceof BaseFile file) {
            return file.verifyingKey();
        }
        base.recordKey(circuit, loaded);
        return loaded;
    }

    /** Hashes the file afresh, whatever the cache says: a disk can spoil a file and leave its time as it was. */
    public Event.Diagnosed diagnose(CircuitId circuit) {
        if (base.isSeeded()) {
            return new Event.Diagnosed(circuit, Verdict.INTACT, "the parameters come from a seed");
        }
        requireUsable(circuit);
        Stamp file = Stamp.of(base.locate(circuit).orElseThrow());
        if (base.isTest()) {
            return new Event.Diagnosed(
                    circuit,
                    Verdict.UNKNOWN,
                    ParameterException.describe(file.path(), "has no published digest to be checked against"));
        }
        LOG.warn("proofs of {} do not verify: checking {}", circuit, file.path());
        Optional<String> problem =
                base.mismatch(circuit, file.path(), hash(file, bytes -> throttle.acquire(bytes, () -> false)));
        problem.ifPresent(message -> damagedOriginals.put(circuit, new Damage(file, message)));
        return problem.map(message -> new Event.Diagnosed(circuit, Verdict.DAMAGED, message))
                .orElseGet(() -> new Event.Diagnosed(
                        circuit, Verdict.INTACT, ParameterException.describe(file.path(), "has the published digest")));
    }

    /** {@code afterRead} is told the length of each read, and may wait or throw. */
    String hash(Stamp file, LongConsumer afterRead) {
        AtomicLong before = new AtomicLong();
        String digest = ParameterManifest.digest(file.path(), done -> afterRead.accept(done - before.getAndSet(done)));
        remember(file, digest);
        return digest;
    }

    void remember(Stamp file, String digest) {
        try {
            cache.put(file, digest);
        } catch (IOException e) {
            LOG.warn(
                    "cannot remember a digest ({}), so the next start hashes {} again",
                    IoText.describe(e),
                    file.path());
        }
    }

    /** The fault of a file that is still being copied differs at every scan, so only the first is logged. */
    private void noteRejected(CircuitId circuit, String reason) {
        if (rejections.put(circuit, reason) == null) {
            LOG.warn("a prepared key of {} is passed over: {}", circuit, reason);
        }
    }

    private static void refuse(Optional<String> problem) {
        if (problem.isPresent()) {
            throw new ParameterException(problem.get());
        }
    }

    private Optional<String> knownDamage(CircuitId circuit) {
        return Optional.ofNullable(damagedOriginals.get(circuit))
                .filter(damage -> base.locate(circuit).map(Stamp::of).equals(Optional.ofNullable(damage.stamp)))
                .map(Damage::message);
    }
}
