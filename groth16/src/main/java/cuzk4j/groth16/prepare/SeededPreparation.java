package cuzk4j.groth16.prepare;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;

/** Whoever knows the trapdoor needs no transform of points: a back end computes the prepared bases like any others. */
public final class SeededPreparation {
    private SeededPreparation() {}

    /**
     * Writes the file that a {@link Preparation} would derive from the trapdoor's parameters.
     *
     * @param key of those parameters
     * @param progress hears numbers from 0 to 1
     */
    public static void write(
            Backend backend,
            Circuit circuit,
            Trapdoor trapdoor,
            VerifyingKey key,
            Path target,
            DoubleConsumer progress) {
        try (PreparedWriter writer = new PreparedWriter(target, circuit, key);
                Task<KeyForm> task = backend.setupPrepared(circuit, trapdoor, writer)) {
            while (!task.step()) {
                progress.accept(task.progress());
            }
            writer.accept(task.result());
            writer.finish(Workers.common());
            writer.commit();
        } finally {
            WorkFolder.delete(PreparedWriter.draftOf(target));
        }
    }
}
