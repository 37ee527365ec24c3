package cuzk4j.bench.traffic;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.params.ParameterWriter;
import cuzk4j.math.Workers;
import cuzk4j.protocol.RequestFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Leaves what another verifier needs in one directory: each {@code .vk} under its official name, {@code ID-N.json} for
 * request N, and {@code ID-N.RUN-JOB.proof} for every proof of it.
 */
public final class ArtifactWriter {
    private final Path directory;
    private final ParameterStore store;
    private final PrintWriter err;
    private final Set<CircuitId> written = new HashSet<>();
    private int runs;

    /** Proofs of an earlier bench would be paired with the wrong requests, so a directory that has any is refused. */
    public ArtifactWriter(Path directory, ParameterStore store, PrintWriter err) throws IOException {
        try (var proofs = Files.newDirectoryStream(Files.createDirectories(directory), "*.proof")) {
            if (proofs.iterator().hasNext()) {
                throw new IOException("--keep: " + directory + " already holds proofs. Name another directory.");
            }
        }
        this.directory = directory;
        this.store = store;
        this.err = err;
    }

    public void keep(Workload workload, List<Call> calls) throws IOException {
        runs++;
        if (written.add(workload.id())) {
            Workers.common().forEach(workload.requests().size(), index -> writeRequest(workload, index));
            writeKey(workload.id());
        }
        for (Call call : calls) {
            String name = "%s-%d.%d-%d.proof"
                    .formatted(workload.id(), workload.requestOf(call.number()), runs, call.number());
            Files.write(directory.resolve(name), call.answer().getProof().toByteArray());
        }
    }

    private void writeRequest(Workload workload, int index) {
        try (Writer file = Files.newBufferedWriter(directory.resolve(workload.id() + "-" + index + ".json"))) {
            RequestFiles.write(workload.requests().get(index), file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The key of a running daemon may be out of our reach, and the proofs are worth keeping without it. */
    private void writeKey(CircuitId id) {
        try {
            // Asked only for its refusal to replace Filecoin's own files.
            ParameterStore.testFiles(List.of(directory)).setupTarget(id);
            ParameterWriter.writeVerifyingKey(directory.resolve(id.fileStem() + ".vk"), store.verifyingKey(id));
        } catch (ParameterException e) {
            err.println("warning: the .vk of " + id + " is not kept: " + e.getMessage());
        }
    }
}
