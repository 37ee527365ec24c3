package cuzk4j.groth16.params;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParameterFileTest {
    private static final ChainCircuit CHAIN = new ChainCircuit(1, 3);
    private static final Circuit CIRCUIT = CHAIN.circuit;
    private static final Trapdoor TRAPDOOR = Trapdoor.fromSeed(7);

    // Two inputs and eight rows; six auxiliaries, five of them in A; the one, the input and three bits in B.
    private static final int KEY_BYTES = 868 + 2 * 96;
    private static final int L_OFFSET = KEY_BYTES + 4 + 7 * 96 + 4;
    private static final int FILE_BYTES = KEY_BYTES + 5 * 4 + (7 + 6 + 7 + 5) * 96 + 5 * 192;

    @TempDir
    Path directory;

    private final Backend backend = new CpuBackend(Workers.SERIAL);
    private Path path;
    private byte[] good;

    @BeforeEach
    void write() throws IOException {
        path = directory.resolve("chain.params");
        try (ParameterWriter writer = new ParameterWriter(path, CIRCUIT)) {
            writer.commit(backend.setup(CIRCUIT, TRAPDOOR, writer).run());
        }
        good = Files.readAllBytes(path);
    }

    @AfterEach
    void close() {
        backend.close();
    }

    @Test
    void writesBothFilesAndNothingElse() {
        assertThat(good).hasSize(FILE_BYTES);
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("chain.params", "chain.vk");
        assertThat(directory.resolve("chain.vk")).hasBinaryContent(Arrays.copyOf(good, KEY_BYTES));
        assertThat(VerifyingKeyFile.read(directory.resolve("chain.vk"))).isEqualTo(ParameterFile.inspect(path));
    }

    @Test
    void aFileWithATailProvesLikeItsSeed() throws IOException {
        Files.write(path, Arrays.copyOf(good, good.length + 612));
        ProvingKey seeded =
                backend.load(CIRCUIT, new SeededSrs(TRAPDOOR), Lane.BULK).run();
        assertThat(ChainCircuit.prove(load(), CHAIN.witness(9)))
                .isEqualTo(ChainCircuit.prove(seeded, CHAIN.witness(9)));
    }

    @Test
    void anUnfinishedSetUpLeavesNothing() {
        try (ParameterWriter writer = new ParameterWriter(directory.resolve("new/x.params"), CIRCUIT)) {
            assertThatThrownBy(() -> writer.commit(VerifyingKeyFile.read(path)))
                    .isInstanceOf(IllegalStateException.class);
        }
        assertThat(directory.resolve("new")).isEmptyDirectory();
    }

    @Test
    void failedDownloadsAreNamed() throws IOException {
        assertRefused(new byte[0], "is empty");
        assertRefused("<html><head><title>504 Gateway Time-out</title>\r\n".getBytes(UTF_8), "error page");
        assertRefused("\uFEFF{\"error\": \"not found\"}".getBytes(UTF_8), "error page");
        assertRefused(new byte[good.length], "alpha of its verifying key");
        assertRefused(Arrays.copyOf(good, KEY_BYTES), "only a verifying key");
        assertRefused(Arrays.copyOf(Arrays.copyOf(good, KEY_BYTES), good.length), "not wholly downloaded");
    }

    @Test
    void aCutAnywhereIsNamed() throws IOException {
        for (int length = 40; length < good.length; length += 97) {
            assertRefused(Arrays.copyOf(good, length), "is cut short: it has " + length + " bytes");
        }
        assertRefused(Arrays.copyOf(good, good.length - 1), "the array b_g2 ends at byte " + FILE_BYTES);
    }

    @Test
    void absurdCountsAreRefused() throws IOException {
        assertRefused(ByteBuffer.wrap(good.clone()).putInt(864, -1).array(), "claims 4294967295 inputs");
        assertRefused(ByteBuffer.wrap(good.clone()).putInt(KEY_BYTES, -1).array(), "the array h ends at");
    }

    @Test
    void aDamagedPointIsNamedAndItsLoadUndone() throws IOException {
        good[L_OFFSET + 2 * 96 + 50] ^= 1;
        assertRefused(good, "point 2 of l, at byte " + (L_OFFSET + 2 * 96));
        assertThat(backend.info().reservedBytes()).isZero();
    }

    @Test
    void anotherCircuitsFileIsRefused() {
        assertThatThrownBy(() -> ParameterFile.open(path, new ChainCircuit(1, 1).circuit))
                .hasMessage("the file is for another circuit: it has 6 points in l, not 4 (" + path + ")");
    }

    @Test
    void whatIsNoFileIsRefused() throws IOException {
        Files.delete(path);
        assertThatThrownBy(this::load).hasMessage("no such file or directory: cannot read " + path);
        Files.createDirectory(path);
        assertThatThrownBy(this::load).hasMessage("the file is not a regular file (" + path + ")");
    }

    @Test
    void aFileThatShrinksWhileOpenIsNoticedAndNoLongerEqual() throws IOException {
        try (ParameterFile file = ParameterFile.open(path, CIRCUIT);
                ParameterFile again = ParameterFile.open(path, CIRCUIT)) {
            assertThat(again).isEqualTo(file).hasSameHashCodeAs(file);
            Files.write(path, Arrays.copyOf(good, L_OFFSET));
            assertThatThrownBy(() -> backend.load(CIRCUIT, file, Lane.BULK).run())
                    .hasMessageContaining("cut short while it was open");
            Files.write(path, Arrays.copyOf(good, good.length + 1));
            try (ParameterFile replaced = ParameterFile.open(path, CIRCUIT)) {
                assertThat(replaced).isNotEqualTo(file);
            }
        }
    }

    private ProvingKey load() {
        try (ParameterFile file = ParameterFile.open(path, CIRCUIT)) {
            return backend.load(CIRCUIT, file, Lane.BULK).run();
        }
    }

    private void assertRefused(byte[] contents, String cause) throws IOException {
        Files.write(path, contents);
        assertThatThrownBy(this::load)
                .isInstanceOf(ParameterException.class)
                .hasMessageStartingWith("the file ")
                .hasMessageContaining(cause)
                .hasMessageEndingWith(path + ")");
    }
}
