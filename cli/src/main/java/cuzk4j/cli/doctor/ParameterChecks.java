package cuzk4j.cli.doctor;

import static cuzk4j.support.Text.shellWord;

import cuzk4j.cli.doctor.Account.Obstacle;
import cuzk4j.cli.doctor.Findings.Fault;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Progress;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.ParameterException;
import cuzk4j.server.config.Config;
import cuzk4j.support.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Whether the daemon's user would find each circuit's file, and could use it.
 *
 * @param digests whether the files are read whole
 */
record ParameterChecks(
        ParameterStore store,
        Config config,
        Deployment deployment,
        boolean digests,
        Findings findings,
        PrintWriter err) {
    ParameterChecks {
        store = config.engine()
                .get(Setting.PREPARED_DIRECTORY)
                .map(store::withPreparedDirectory)
                .orElse(store);
    }

    /** Returns whether the circuit has usable parameters. */
    boolean plain(CircuitId id) {
        if (store.isSeeded()) {
            findings.ok(id.toString(), "parameters come from the seed");
            return true;
        }
        if (!findings.check(id.toString(), "check the disk that holds the file", () -> examine(id))) {
            return false;
        }
        Path directory = store.locate(id).orElseThrow().toAbsolutePath().resolveSibling("");
        if (!store.isTest()
                && !ParameterStore.searchPath(config.paramCache(), Optional.empty())
                        .contains(directory)) {
            findings.warning(
                    id.toString(),
                    "a daemon finds this file only with the same --params or FIL_PROOFS_PARAMETER_CACHE",
                    "set srs.param_cache = \"" + directory + "\"");
        }
        return true;
    }

    /** For a circuit with usable parameters, returns whether its key would be a prepared one. */
    boolean prepared(CircuitId id) {
        if (!config.engine().get(Setting.USE_PREPARED)) {
            return false;
        }
        if (store.isSeeded()) {
            return store.seedsPrepared(id);
        }
        String options = " --params " + shellWord(store.locate(id).orElseThrow().resolveSibling(""))
                + config.file().map(file -> " -c " + shellWord(file)).orElse("")
                + (store.isTest() ? " --test-params" : "");
        try (Progress _ = Progress.start(err, "reading the prepared key of " + id)) {
            return PreparedChecks.run(id, store, deployment.daemon(), digests, options, findings);
        }
    }

    /** Against a running daemon, which reads its own files, this process needs only the key to judge its proofs. */
    boolean verifyingKey(CircuitId id) {
        return findings.check(
                id.toString(), "copy the .vk file from the daemon's host, and name its directory with --params", () -> {
                    if (store.isSeeded()) {
                        return "parameters come from the seed";
                    }
                    store.verifyingKey(id);
                    return "its verifying key is here";
                });
    }

    private String examine(CircuitId id) throws IOException {
        Optional<Path> found = store.locate(id);
        if (found.isEmpty()) {
            throw new Fault(
                    store.problem(id).orElseThrow(),
                    "name the files' directory with srs.param_cache, or run: "
                            + obtain(id, store.directories().getFirst()));
        }
        Path file = found.get();
        requireReadable(file);
        try {
            store.openFile(id).close();
            if (digests) {
                hash(id, Files.size(file));
            }
        } catch (ParameterException | CommandFailure e) {
            throw new Fault(String.valueOf(e.getMessage()), replace(id, file));
        }
        String trust = store.isTest() ? "test parameters" : digests ? "Filecoin's digest" : "Filecoin's key";
        return "%s in %s, with %s".formatted(Units.bytes(Files.size(file)), file.getParent(), trust);
    }

    private void requireReadable(Path file) throws IOException {
        for (Account user : List.of(deployment.daemon(), Account.current())) {
            List<Obstacle> obstacles = user.obstacles(file, AccessMode.READ);
            if (!obstacles.isEmpty()) {
                throw new Fault(user.name() + " cannot read " + file, Obstacle.remedy(obstacles));
            }
        }
    }

    private void hash(CircuitId id, long bytes) {
        try (Progress progress = Progress.start(err, "hashing the parameters of " + id)) {
            store.digestProblem(id, done -> progress.fraction((double) done / bytes))
                    .ifPresent(problem -> {
                        throw new CommandFailure(problem);
                    });
        }
    }

    private String replace(CircuitId id, Path file) {
        String command = obtain(id, file.resolveSibling(""));
        return Files.exists(ParameterStore.downloadMark(file))
                ? "wait for Curio's download; if it has stopped, this goes on from it: " + command
                : "run: " + command;
    }

    private String obtain(CircuitId id, Path directory) {
        return (Files.isWritable(Account.nearestExisting(directory)) ? "" : "sudo ")
                + store.commandToObtain(id, directory);
    }
}
