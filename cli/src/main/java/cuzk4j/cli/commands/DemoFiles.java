package cuzk4j.cli.commands;

import cuzk4j.command.session.BackendKind;
import cuzk4j.command.terminal.Progress;
import cuzk4j.command.terminal.Units;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.prepare.SeededPreparation;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The demo's parameters on the CPU, kept in files from one run to the next. */
final class DemoFiles {
    static final long SEED = 0;
    private static final long MOST_BYTES = 2L << 30;

    private DemoFiles() {}

    /** Writes what the directory lacks. Empty if the circuit is too large for that, or the disk too full. */
    static Optional<ParameterStore> keep(CircuitId id, boolean prepared, Path directory, PrintWriter err)
            throws IOException {
        ParameterStore files = ParameterStore.testFiles(List.of(directory));
        boolean lacksPlain = files.problem(id).isPresent();
        boolean lacksPrepared = prepared && files.prepared(id).file().isEmpty();
        if (!lacksPlain && !lacksPrepared) {
            return Optional.of(files);
        }
        long plainBytes = ParameterFile.bytes(id.circuit());
        long bytes = (lacksPlain ? plainBytes : 0) + (lacksPrepared ? PreparedFile.bytes(id.circuit()) : 0);
        if (plainBytes > MOST_BYTES || Files.getFileStore(directory).getUsableSpace() < 2 * bytes) {
            return Optional.empty();
        }
        err.println("keeping " + Units.bytes(bytes) + " of parameters in " + directory + " for the next run");
        try (Backend cpu = BackendKind.CPU.openFirst(Config.defaults(Map.of()))) {
            if (lacksPlain) {
                SetupCommand.write(id, SEED, directory, cpu, err);
            }
            if (lacksPrepared) {
                writePrepared(id, files, cpu, err);
            }
        }
        return Optional.of(files);
    }

    private static void writePrepared(CircuitId id, ParameterStore files, Backend backend, PrintWriter err) {
        try (Progress progress = Progress.start(err, "making the prepared key of " + id)) {
            SeededPreparation.write(
                    backend,
                    id.circuit(),
                    Trapdoor.fromSeed(SEED),
                    files.verifyingKey(id),
                    files.preparedTarget(id),
                    progress::fraction);
        }
    }
}
