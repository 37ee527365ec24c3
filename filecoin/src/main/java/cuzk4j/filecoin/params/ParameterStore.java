package cuzk4j.filecoin.params;

import static java.util.stream.Collectors.joining;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.ParameterWriter;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.groth16.params.VerifyingKeyFile;
import cuzk4j.support.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where parameters come from, and which ones are trusted. Every call looks at the directories afresh, so a file that
 * arrives or is repaired is used from then on. The first usable file wins. Thread-safe; failures are {@link
 * ParameterException}s that name the file.
 */
public final class ParameterStore {
    /** {@code fetch-params} adds this to the name of a file until it is whole. */
    public static final String PART = ".part";

    private static final String PARAMS = ".params";
    private static final String VK = ".vk";

    private final List<Path> directories;
    private final ParameterManifest manifest;
    private final boolean test;
    private final @Nullable Trapdoor trapdoor;

    /** What a seed gives where a prepared key pays. If it is plain, prepared files are not used either. */
    private final KeyFormat format;

    private final @Nullable Path preparedDirectory;

    private ParameterStore(
            List<Path> directories, ParameterManifest manifest, boolean test, @Nullable Trapdoor trapdoor) {
        this(directories, manifest, test, trapdoor, KeyFormat.NEWEST, null);
    }

    private ParameterStore(
            List<Path> directories,
            ParameterManifest manifest,
            boolean test,
            @Nullable Trapdoor trapdoor,
            KeyFormat format,
            @Nullable Path preparedDirectory) {
        if (directories.isEmpty()) {
            throw new IllegalArgumentException("there is no parameter directory");
        }
        this.directories = List.copyOf(directories);
        this.manifest = manifest;
        this.test = test;
        this.trapdoor = trapdoor;
        this.format = format;
        this.preparedDirectory = preparedDirectory;
    }

    /** Takes only files that start with Filecoin's verifying key. */
    public static ParameterStore official(List<Path> directories) {
        return official(directories, ParameterManifest.official());
    }

    public static ParameterStore official(List<Path> directories, ParameterManifest manifest) {
        return new ParameterStore(directories, manifest, false, null);
    }

    /** Takes files with any key. */
    public static ParameterStore testFiles(List<Path> directories) {
        return new ParameterStore(directories, ParameterManifest.official(), true, null);
    }

    /** Makes parameters from a seed instead of reading them. The directory is for their {@code .vk} files. */
    public static ParameterStore seeded(Path directory, long seed) {
        return seeded(directory, seed, ParameterManifest.official());
    }

    static ParameterStore seeded(Path directory, long seed, ParameterManifest manifest) {
        return new ParameterStore(List.of(directory), manifest, true, Trapdoor.fromSeed(seed));
    }

    /** Where to look if the user names no directory: the configured one, the library's, cuzk's and Curio's. */
    public static List<Path> searchPath(Optional<Path> configured, Optional<Path> fromVariable) {
        Stream<Path> usual = Stream.of(Path.of("/data/zk/params"), Path.of("/var/tmp/filecoin-proof-parameters"));
        return Stream.concat(Stream.concat(configured.stream(), fromVariable.stream()), usual)
                .distinct()
                .toList();
    }

    /** This store without prepared keys, whether from files or from a seed. */
    public ParameterStore plain() {
        return withSeedFormat(KeyFormat.PLAIN);
    }

    /** This store with another format for a seed's prepared keys. */
    public ParameterStore withSeedFormat(KeyFormat other) {
        return new ParameterStore(directories, manifest, test, trapdoor, other, preparedDirectory);
    }

    /** This store with a directory of its own for prepared keys, which comes before the others. */
    public ParameterStore withPreparedDirectory(Path directory) {
        return new ParameterStore(directories, manifest, test, trapdoor, format, directory);
    }

    public List<Path> directories() {
        return directories;
    }

    /** Whether keys that are not Filecoin's are allowed, whose proofs the chain refuses. */
    public boolean isTest() {
        return test;
    }

    public boolean isSeeded() {
        return trapdoor != null;
    }

    /** The command that puts the circuit's file into a directory. It also replaces a file that is wrong. */
    public String commandToObtain(CircuitId id, Path directory) {
        String command = test
                ? "setup " + id
                : "fetch-params %s --kinds %s"
                        .formatted(id.size().id(), id.kind().id());
        return "cuzk4j " + command + " --params " + Text.shellWord(directory);
    }

    /** The {@code .params} file that {@link #open} would use or, if none is usable, the first that exists. */
    public Optional<Path> locate(CircuitId id) {
        if (trapdoor != null) {
            return Optional.empty();
        }
        try {
            return Optional.of(usableParameters(id));
        } catch (ParameterException _) {
            return existing(id, PARAMS).stream().findFirst();
        }
    }

    /** Why the circuit cannot be served, as far as the head and the length of its file tell. Compiles nothing. */
    public Optional<String> problem(CircuitId id) {
        try {
            if (trapdoor == null) {
                usableParameters(id);
            }
            return Optional.empty();
        } catch (ParameterException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /**
     * The source for a back end to load. If it is a {@link ParameterFile}, the caller closes it. A seed gives the
     * prepared form for sealing, where it pays; for a prepared key in a file, see {@link #prepared}.
     */
    public SrsSource open(CircuitId id) {
        if (trapdoor != null) {
            return new SeededSrs(trapdoor, seedsPrepared(id) ? format : KeyFormat.PLAIN);
        }
        return openFile(id);
    }

    /** Whether {@link #open} gives the prepared form of a seed's key. */
    public boolean seedsPrepared(CircuitId id) {
        return trapdoor != null && format.prepared() && (id.kind() == ProofKind.POREP || id.kind() == ProofKind.SNAP);
    }

    /** The circuit's {@code .params} file, which the caller closes. */
    public ParameterFile openFile(CircuitId id) {
        return firstUsable(id, List.of(PARAMS), path -> {
            ParameterFile file = ParameterFile.open(path, id.circuit());
            try {
                trusted(id, path, file.verifyingKey());
                return file;
            } catch (RuntimeException e) {
                file.close();
                throw e;
            }
        });
    }

    /** The files under the name of the circuit's prepared key, in the order of preference. Reads none of them. */
    public List<Path> preparedFiles(CircuitId id) {
        if (!format.prepared() || trapdoor != null) {
            return List.of();
        }
        return Stream.concat(Stream.ofNullable(preparedDirectory), directories.stream())
                .distinct()
                .map(directory -> directory.resolve(id.fileStem() + PreparedFile.EXTENSION))
                .filter(Files::exists)
                .toList();
    }

    /** Chooses among {@link #preparedFiles} by their heads and lengths. Without a usable original there is no choice. */
    public PreparedChoice prepared(CircuitId id) {
        List<Path> candidates = preparedFiles(id);
        if (candidates.isEmpty() || problem(id).isPresent()) {
            return PreparedChoice.NONE;
        }
        VerifyingKey key = ParameterFile.inspect(usableParameters(id));
        List<String> passedOver = new ArrayList<>();
        Optional<Path> best = Optional.empty();
        KeyFormat newest = KeyFormat.PLAIN;
        for (int i = 0; i < candidates.size() && newest != KeyFormat.NEWEST; i++) {
            try {
                KeyFormat found = PreparedFile.inspect(candidates.get(i), key);
                if (found.version() > newest.version()) {
                    best = Optional.of(candidates.get(i));
                    newest = found;
                }
            } catch (ParameterException e) {
                passedOver.add(String.valueOf(e.getMessage()));
            }
        }
        return new PreparedChoice(best, newest, passedOver);
    }

    /** Where a prepared key is written: into the directory for them, or else beside its original. */
    public Path preparedTarget(CircuitId id) {
        String name = id.fileStem() + PreparedFile.EXTENSION;
        return preparedDirectory != null
                ? preparedDirectory.resolve(name)
                : usableParameters(id).resolveSibling(name);
    }

    /** The key from a {@code .vk} file, or else from the head of a {@code .params} file. */
    public VerifyingKey verifyingKey(CircuitId id) {
        return firstUsable(id, List.of(VK, PARAMS), path -> trusted(id, path, VerifyingKeyFile.read(path)));
    }

    /** Call with the key of parameters that were just loaded: a seeded one is written down, for verifiers to use. */
    public void recordKey(CircuitId id, VerifyingKey key) {
        if (trapdoor != null) {
            requireNotOfficial(id);
            ParameterWriter.writeVerifyingKey(directories.getFirst().resolve(id.fileStem() + VK), key);
        }
    }

    /** Where a set-up writes its {@code .params} file. Fails rather than let it replace Filecoin's own files. */
    public Path setupTarget(CircuitId id) {
        requireNotOfficial(id);
        return directories.getFirst().resolve(id.fileStem() + PARAMS);
    }

    /**
     * Hashes the whole {@code .params} file, and says so if it differs from the published one. Test parameters have no
     * published digest, so for them this is only {@link #problem}.
     *
     * @param progress as in {@link ParameterManifest#digest(Path, LongConsumer)}
     */
    public Optional<String> digestProblem(CircuitId id, LongConsumer progress) {
        if (test) {
            return problem(id);
        }
        try {
            Path path = usableParameters(id);
            return mismatch(id, path, ParameterManifest.digest(path, progress));
        } catch (ParameterException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Says so if the digest that was found for a circuit's file is not the published one. */
    public Optional<String> mismatch(CircuitId id, Path path, String found) {
        String published = manifest.parameters(id).digest();
        return found.equals(published)
                ? Optional.empty()
                : Optional.of(ParameterException.describe(
                        path,
                        "is damaged: its digest is %s, but Filecoin's is %s. Download it again"
                                .formatted(found, published)));
    }

    private Path usableParameters(CircuitId id) {
        return firstUsable(id, List.of(PARAMS), path -> {
            trusted(id, path, ParameterFile.inspect(path));
            return path;
        });
    }

    /** What {@code use} makes of the first file that it accepts. If it accepts none, the first refusal is thrown. */
    private <T> T firstUsable(CircuitId id, List<String> extensions, Function<Path, T> use) {
        List<ParameterException> refusals = new ArrayList<>();
        for (String extension : extensions) {
            for (Path path : existing(id, extension)) {
                try {
                    requireDownloaded(path);
                    return use.apply(path);
                } catch (ParameterException e) {
                    refusals.add(e);
                }
            }
        }
        if (!refusals.isEmpty()) {
            throw refusals.getFirst();
        }
        String places = directories.stream().map(Path::toString).collect(joining(", "));
        throw new ParameterException("the file of %s is missing: looked in %s (%s)"
                .formatted(id, places, id.fileStem() + extensions.getFirst()));
    }

    /** A file in a directory that we may not enter is included, so that the message says "permission denied". */
    private List<Path> existing(CircuitId id, String extension) {
        return directories.stream()
                .map(directory -> directory.resolve(id.fileStem() + extension))
                .filter(path -> !Files.notExists(path))
                .toList();
    }

    /**
     * The file that marks a download as unfinished. aria2c, which Curio uses, writes pieces in any order under the final
     * name, and keeps its notes beside them.
     */
    public static Path downloadMark(Path file) {
        return file.resolveSibling(file.getFileName() + ".aria2");
    }

    /** Whether aria2c or {@code fetch-params} has begun the file, and not finished it. */
    public static boolean isDownloading(Path file) {
        return Files.exists(downloadMark(file)) || Files.exists(file.resolveSibling(file.getFileName() + PART));
    }

    private static void requireDownloaded(Path path) {
        if (Files.exists(downloadMark(path))) {
            throw ParameterException.in(path, "is still being downloaded: its .aria2 file is beside it");
        }
    }

    private VerifyingKey trusted(CircuitId id, Path path, VerifyingKey key) {
        if (trapdoor != null && !key.equals(trapdoor.verifyingKey(key.inputs()))) {
            throw ParameterException.in(path, "was not made from this seed");
        }
        if (!test && !isOfficial(id, key)) {
            throw ParameterException.in(
                    path,
                    "does not hold Filecoin's key for " + id
                            + ", so the chain would refuse its proofs. Download it again, or pass --test-params for a test");
        }
        return key;
    }

    private boolean isOfficial(CircuitId id, VerifyingKey key) {
        return ParameterManifest.digest(key.toBytes())
                .equals(manifest.verifyingKey(id).digest());
    }

    /** Curio verifies with the keys in its directory, and anyone can forge proofs under a seeded one. */
    private void requireNotOfficial(CircuitId id) {
        for (String extension : List.of(VK, PARAMS)) {
            Path path = directories.getFirst().resolve(id.fileStem() + extension);
            requireDownloaded(path);
            if (holdsOfficialKey(id, path)) {
                throw ParameterException.in(path, "is Filecoin's own: choose another directory for test parameters");
            }
        }
    }

    private boolean holdsOfficialKey(CircuitId id, Path path) {
        try {
            return isOfficial(id, VerifyingKeyFile.read(path));
        } catch (ParameterException _) {
            return false;
        }
    }
}
