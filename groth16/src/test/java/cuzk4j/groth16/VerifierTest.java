package cuzk4j.groth16;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuzk4j.groth16.params.VerifyingKeyFile;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real proofs are those of fil-blst's tests, under Filecoin's official keys. They are not in this repository. */
class VerifierTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"seal32_x10.prf, 10", "window.prf, 1"})
    void realSealAndWindowProofs(String name, long proofs) throws IOException {
        ByteBuffer file = real(name);
        assertThat(file.getLong()).isEqualTo(proofs);
        long inputs = file.getLong();
        Verifier verifier = verifier(file, inputs);
        for (long i = 0; i < proofs; i++) {
            assertAcceptsOnlyTheseInputs(verifier, Proof.fromBytes(take(file, Proof.BYTES)), inputs(file, inputs));
        }
    }

    @Test
    void realWinningProof() throws IOException {
        ByteBuffer file = real("winning32.prf");
        Proof proof = Proof.fromBytes(take(file, Proof.BYTES));
        List<Fr> inputs = inputs(file, file.getLong());
        assertAcceptsOnlyTheseInputs(verifier(file, inputs.size()), proof, inputs);
    }

    /** The equation holds for this proof, but the chain would not read it. */
    @Test
    void infinityIsRefused() {
        VerifyingKey key = Trapdoor.fromSeed(1).verifyingKey(List.of(G1.GENERATOR, G1.GENERATOR));
        Proof proof = new Proof(key.alpha(), key.betaG2(), G1.INFINITY);
        assertThat(new Verifier(key).verify(proof, List.of(Fr.of(-1)))).isFalse();
        assertThatThrownBy(() -> Proof.fromBytes(proof.toBytes())).hasMessage("The proof's C is the point at infinity");
    }

    @Test
    void malformedProofsAndForeignKeysAreNamed() {
        assertThatThrownBy(() -> Proof.fromBytes(new byte[191])).hasMessage("A proof has 192 bytes, not 191");
        assertThatThrownBy(() -> Proof.fromBytes(new byte[192])).hasMessageStartingWith("The proof's A is not");
        Verifier verifier = new Verifier(Trapdoor.fromSeed(1).verifyingKey(List.of(G1.GENERATOR)));
        assertThatThrownBy(() -> verifier.verify(new Proof(G1.GENERATOR, G2.GENERATOR, G1.GENERATOR), List.of(Fr.ONE)))
                .hasMessageContaining("another circuit");
    }

    private static void assertAcceptsOnlyTheseInputs(Verifier verifier, Proof proof, List<Fr> inputs) {
        assertThat(verifier.verify(proof, inputs)).isTrue();
        for (int index : new int[] {0, inputs.size() - 1}) {
            List<Fr> flipped = new ArrayList<>(inputs);
            flipped.set(index, Fr.of(inputs.get(index).toBigInteger().flipBit(0)));
            assertThat(verifier.verify(proof, flipped)).isFalse();
        }
    }

    private static ByteBuffer real(String name) throws IOException {
        Path path = Path.of(System.getProperty("cuzk4j.root"), "../shared/real", name);
        assumeTrue(Files.exists(path), "Skipped, as " + path + " is absent");
        return ByteBuffer.wrap(Files.readAllBytes(path));
    }

    private Verifier verifier(ByteBuffer file, long inputs) throws IOException {
        byte[] encoded = take(file, (int) (868 + 96 * (inputs + 1)));
        VerifyingKey key = VerifyingKeyFile.read(Files.write(directory.resolve("real.vk"), encoded));
        assertThat(key.toBytes()).isEqualTo(encoded);
        return new Verifier(key);
    }

    private static List<Fr> inputs(ByteBuffer file, long count) {
        return Stream.generate(() -> Fr.of(new BigInteger(1, take(file, Fr.BYTES))))
                .limit(count)
                .toList();
    }

    private static byte[] take(ByteBuffer file, int length) {
        byte[] bytes = new byte[length];
        file.get(bytes);
        return bytes;
    }
}
