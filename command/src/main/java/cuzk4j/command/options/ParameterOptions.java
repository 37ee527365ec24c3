package cuzk4j.command.options;

import cuzk4j.command.files.Directories;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.CommandPart;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.server.config.Config;
import cuzk4j.support.CacheDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the proving parameters come from, and whether they must be Filecoin's. */
public final class ParameterOptions extends CommandPart {

    @Option(
            names = "--params",
            paramLabel = "DIR",
            description = "The .params and .vk files (default: srs.param_cache, FIL_PROOFS_PARAMETER_CACHE,"
                    + " /data/zk/params and /var/tmp/filecoin-proof-parameters, in this order).")
    private @Nullable Path directory;

    @Option(
            names = "--test-params",
            description = "Allow keys that are not Filecoin's. The chain refuses their proofs.")
    private boolean test;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "With --test-params: make the parameters from a seed, and write only their .vk.")
    private @Nullable Long seed;

    @Option(
            names = "--seed-format",
            paramLabel = "N",
            description = "With --seed: the format of the prepared keys that are made in memory (default: the newest).")
    private @Nullable Integer seedFormat;

    /**
     * Parameters from a seed, whose keys go to a directory of our own. Anyone can forge proofs under such a key, so it
     * must never turn up where Curio looks for keys unless the user asked for that.
     */
    public static ParameterStore seeded(long seed) {
        String name = "seed-" + seed;
        return ParameterStore.seeded(
                CacheDirectory.writable(name)
                        .orElseGet(() -> Directories.scratch().resolve(name)),
                seed);
    }

    public ParameterStore store(Config config) {
        require(
                directory == null || !Files.isRegularFile(directory),
                "--params takes the directory, but " + directory + " is a file");
        if (seed != null) {
            require(test, "--seed needs --test-params: the chain refuses such proofs");
            ParameterStore store = directory == null ? seeded(seed) : ParameterStore.seeded(directory, seed);
            return seedFormat == null ? store : store.withSeedFormat(format(seedFormat));
        }
        require(seedFormat == null, "--seed-format needs --seed");
        List<Path> directories = directory == null
                ? ParameterStore.searchPath(config.paramCache(), cacheVariable(System.getenv()))
                : List.of(directory);
        return test ? ParameterStore.testFiles(directories) : ParameterStore.official(directories);
    }

    /** The directory that Lotus and Curio are given. A file of variables may leave in it what a shell would not. */
    public static Optional<Path> cacheVariable(Map<String, String> environment) {
        String name = "FIL_PROOFS_PARAMETER_CACHE";
        try {
            return Optional.ofNullable(environment.get(name))
                    .filter(text -> !text.isEmpty())
                    .map(Spellings::path);
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(name + ": " + e.getMessage(), e);
        }
    }

    private KeyFormat format(int version) {
        return KeyFormat.ofPrepared(version)
                .orElseThrow(() -> wrongUsage(
                        "--seed-format must be from 1 to " + KeyFormat.NEWEST.version() + ", not " + version));
    }
}
