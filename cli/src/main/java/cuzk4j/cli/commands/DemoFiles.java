package cuzk4j.cli.commands;

import cuzk4j.command.session.BackendKind;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.server.config.Config;
import cuzk4j.support.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The demo's parameters on the CPU, kept in files from one run to the next. One proof would not repay a prepared key. */
final class DemoFiles {
    static final long SEED = 0;
    private static final long MOST_BYTES = 2L << 30;

    private DemoFiles() {}

    /** Writes the plain key, unless it is there. Empty if the circuit is too large for that, or the disk too full. */
    static Optional<ParameterStore> keep(CircuitId id, Path directory, PrintWriter err) throws IOException {
        ParameterStore files = ParameterStore.testFiles(List.of(directory));
        if (files.problem(id).isEmpty()) {
            return Optional.of(files);
        }
        long bytes = ParameterFile.bytes(id.circuit());
        if (bytes > MOST_BYTES || Files.getFileStore(directory).getUsableSpace() < 2 * bytes) {
            return Optional.empty();
        }
        err.println("keeping " + Units.bytes(bytes) + " of parameters in " + directory + " for the next run");
        try (Backend cpu = BackendKind.CPU.openFirst(Config.defaults(Map.of()))) {
            SetupCommand.write(id, SEED, directory, cpu, err);
        }
        return Optional.of(files);
    }
}
