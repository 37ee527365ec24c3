package cuzk4j.groth16.contract;

import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.ParameterWriter;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.prepare.SeededPreparation;
import cuzk4j.r1cs.Circuit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A circuit's parameter file and prepared key, as a back end writes them from a trapdoor. */
public record ChainFiles(Circuit circuit, Path params, Path prepared) {
    public static ChainFiles write(Backend backend, Circuit circuit, Trapdoor trapdoor, Path directory) {
        ChainFiles files =
                new ChainFiles(circuit, directory.resolve("chain.params"), directory.resolve("chain.prepared"));
        VerifyingKey key;
        try (ParameterWriter writer = new ParameterWriter(files.params, circuit)) {
            key = backend.setup(circuit, trapdoor, writer).run();
            writer.commit(key);
        }
        SeededPreparation.write(backend, circuit, trapdoor, key, files.prepared, _ -> {});
        return files;
    }

    /** Flips one bit of a file. */
    public static void flip(Path path, long offset) throws IOException {
        byte[] bytes = Files.readAllBytes(path);
        bytes[(int) offset] ^= 1;
        Files.write(path, bytes);
    }

    public ParameterFile original() {
        return ParameterFile.open(params, circuit);
    }

    public BaseFile open(boolean asPrepared) {
        ParameterFile original = original();
        try {
            return asPrepared ? PreparedFile.open(prepared, original, circuit) : original;
        } catch (RuntimeException e) {
            original.close();
            throw e;
        }
    }
}
