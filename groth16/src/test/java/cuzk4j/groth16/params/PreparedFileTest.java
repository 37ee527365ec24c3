package cuzk4j.groth16.params;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.contract.ChainFiles;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreparedFileTest {
    /** Eight rows, two inputs and six auxiliary variables. */
    private static final Circuit CIRCUIT = new ChainCircuit(1, 3).circuit;

    private static final int VERSION_OFFSET = 16;
    private static final int INPUTS_OFFSET = 4096 + 8 * 96;

    @TempDir
    Path directory;

    private ChainFiles files;
    private byte[] good;

    @BeforeEach
    void write() throws IOException {
        files = write(7, directory);
        good = Files.readAllBytes(files.prepared());
    }

    @Test
    void theLayoutIsTheDocumentedOne() throws NoSuchAlgorithmException, IOException {
        byte[] identity =
                MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(directory.resolve("chain.vk")));
        ByteBuffer head = ByteBuffer.allocate(64)
                .put("cuzk4j prepared\n".getBytes(UTF_8))
                .putInt(2)
                .putInt(2)
                .putInt(6)
                .putInt(8)
                .put(identity);

        assertThat(good).startsWith(head.array()).hasSize(INPUTS_OFFSET + 8 * 96);
        assertThat(PreparedFile.bytes(CIRCUIT)).isEqualTo(good.length);
        try (BaseFile file = files.open(true);
                BaseFile original = files.open(false)) {
            assertThat(file.locate(Query.H, 1)).isEqualTo(new BaseFile.Place(files.prepared(), 4096 + 96));
            assertThat(file.locate(Query.L, 0)).isEqualTo(new BaseFile.Place(files.prepared(), INPUTS_OFFSET + 2 * 96));
            assertThat(file.locate(Query.B_G2, 3)).isEqualTo(original.locate(Query.B_G2, 3));
        }
    }

    @Test
    void aCutAnywhereIsNamed() throws IOException {
        assertRefused(new byte[0], "is empty");
        for (int length = 5; length < good.length; length += 331) {
            assertRefused(Arrays.copyOf(good, length), "is cut short: it has " + length + " bytes");
        }
        assertRefused(Arrays.copyOf(good, good.length - 1), "is cut short");
    }

    @Test
    void aForeignTooNewOrDamagedFileIsNamed() throws IOException {
        assertRefused(Files.readAllBytes(write(8, directory.resolve("other")).prepared()), "from other parameters");
        assertRefused(Files.readAllBytes(files.params()), "is no prepared key");
        assertRefused(ByteBuffer.wrap(good.clone()).putInt(VERSION_OFFSET, 3).array(), "is in format 3");
        assertRefused(ByteBuffer.wrap(good.clone()).putInt(VERSION_OFFSET, 0).array(), "is in format 0");
        assertRefused(
                ByteBuffer.wrap(good.clone()).putInt(VERSION_OFFSET + 4, -1).array(), "counts");
        assertRefused(
                ByteBuffer.wrap(good.clone()).putInt(VERSION_OFFSET + 12, 7).array(), "it has 7 rows");
        assertRefused(
                ByteBuffer.wrap(good.clone()).putInt(INPUTS_OFFSET + 100, 0).array(), "input 1");
    }

    @Test
    void theChecksumNoticesPointsThatChangedPlaces() throws IOException {
        VerifyingKey key = ParameterFile.inspect(files.params());
        PreparedFile.requireIntact(files.prepared(), key, Workers.SERIAL);
        System.arraycopy(good, 4096, good, 4096 + 96, 96);
        Files.write(files.prepared(), good);

        assertThatThrownBy(() -> PreparedFile.requireIntact(files.prepared(), key, Workers.SERIAL))
                .hasMessageContaining("checksum");
    }

    @Test
    void aFileThatIsReplacedShortenedOrDeletedIsNamed() throws IOException {
        try (BaseFile file = files.open(true)) {
            file.requireUnchanged();
            Files.write(files.prepared(), Arrays.copyOf(good, 5000));
            assertBlamed(file::requireUnchanged, files.prepared(), "was cut short");

            Path copy = Files.write(directory.resolve("copy"), good);
            Files.move(copy, files.prepared(), StandardCopyOption.REPLACE_EXISTING);
            assertBlamed(file::requireUnchanged, files.prepared(), "was replaced");

            Files.delete(files.params());
            assertBlamed(file::requireUnchanged, files.params(), "no such file");
        }
    }

    private void assertRefused(byte[] contents, String cause) throws IOException {
        Files.write(files.prepared(), contents);
        assertBlamed(() -> files.open(true), files.prepared(), cause);
    }

    private static void assertBlamed(Runnable action, Path path, String cause) {
        assertThatThrownBy(action::run)
                .hasMessageMatching("(the file|no such file) .*")
                .hasMessageContaining(cause)
                .hasMessageContaining(path.toString())
                .isInstanceOfSatisfying(
                        ParameterException.class, e -> assertThat(e.path()).contains(path));
    }

    private static ChainFiles write(long seed, Path directory) {
        try (Backend cpu = new CpuBackend(Workers.SERIAL)) {
            return ChainFiles.write(cpu, CIRCUIT, Trapdoor.fromSeed(seed), directory);
        }
    }
}
