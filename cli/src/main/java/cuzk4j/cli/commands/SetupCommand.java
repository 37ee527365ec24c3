package cuzk4j.cli.commands;

import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.options.ConfigOptions;
import cuzk4j.command.session.BackendKind;
import cuzk4j.command.terminal.Progress;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.ParameterWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "setup",
        description = "Write a circuit's .params and .vk from a seed. Anyone who knows it can forge proofs.")
public final class SetupCommand extends Subcommand {
    @Parameters(
            paramLabel = "ID",
            arity = "1..*",
            completionCandidates = CircuitIds.class,
            description = "Such as wpost-2k.")
    private List<CircuitId> ids;

    @Option(names = "--params", paramLabel = "DIR", required = true, description = "Where the files go.")
    private Path directory = Path.of("");

    @Option(names = "--seed", paramLabel = "N", description = "Default: 0.")
    private long seed;

    @Option(names = "--backend", paramLabel = "cuda|cpu", description = "Default: a card if there is one.")
    private @Nullable BackendKind backendKind;

    @Mixin
    private ConfigOptions config;

    @Override
    protected void run() {
        try (Backend backend = BackendKind.choose(backendKind, err()).openFirst(config.load(err()))) {
            for (CircuitId id : ids) {
                out().println(write(id, seed, directory, backend, err()));
            }
        }
    }

    /** Returns the {@code .params} file. */
    static Path write(CircuitId id, long seed, Path directory, Backend backend, PrintWriter err) {
        Path file = ParameterStore.testFiles(List.of(directory)).setupTarget(id);
        try (Progress progress = Progress.start(err, "making parameters for " + id);
                ParameterWriter writer = new ParameterWriter(file, id.circuit());
                Task<VerifyingKey> task = backend.setup(id.circuit(), Trapdoor.fromSeed(seed), writer)) {
            while (!task.step()) {
                progress.fraction(task.progress());
            }
            writer.commit(task.result());
        }
        return file;
    }
}
