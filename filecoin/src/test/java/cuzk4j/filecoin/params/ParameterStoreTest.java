package cuzk4j.filecoin.params;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.ParameterWriter;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.VerifyingKeyFile;
import cuzk4j.math.curve.G1;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No official file is at hand, so a manifest of our own declares the key of seed 1 to be Filecoin's. */
class ParameterStoreTest {
    private static final CircuitId ID = CircuitId.parse("wpost-2k");
    private static final VerifyingKey OFFICIAL = key(1);

    @TempDir
    Path first;

    @TempDir
    Path second;

    private Path params;
    private Path vk;
    private byte[] intact;
    private ParameterManifest manifest;
    private ParameterStore store;

    @BeforeEach
    void publish() throws IOException {
        params = write(first, OFFICIAL);
        vk = first.resolve(ID.fileStem() + ".vk");
        intact = Files.readAllBytes(params);
        manifest = new ParameterManifest(List.of(entry(params), entry(vk)));
        store = ParameterStore.official(List.of(first, second), manifest);
    }

    @Test
    void theDigestIsTheStartOfBlake2b512() throws IOException {
        byte[] abc = "abc".getBytes(US_ASCII);
        String fromRfc7693 = "ba80a53f981c4d0d6a2797b69f12f6e9";

        assertThat(ParameterManifest.digest(abc)).isEqualTo(fromRfc7693);
        assertThat(ParameterManifest.digest(Files.write(params, abc), _ -> {})).isEqualTo(fromRfc7693);
    }

    @Test
    void opensThePublishedFile() {
        assertThat(store.problem(ID)).isEmpty();
        assertThat(store.locate(ID)).contains(params);
        try (ParameterFile file = (ParameterFile) store.open(ID)) {
            assertThat(file.verifyingKey()).isEqualTo(OFFICIAL);
        }
    }

    @Test
    void namesAMissingFileAndWhereItLooked() throws IOException {
        Files.delete(params);

        assertThat(store.locate(ID)).isEmpty();
        assertRefused("the file of wpost-2k is missing: looked in " + first + ", " + second);
    }

    @Test
    void namesWhatAFailedDownloadLeavesAndTakesTheRepair() throws IOException {
        Files.write(params, new byte[0]);
        assertRefused("the file is empty");

        Files.write(params, Arrays.copyOf(intact, intact.length - 1));
        assertRefused("the file is cut short");

        Files.writeString(params, "<html><head><title>504 Gateway Time-out</title></head></html>\r\n");
        assertRefused("the file is cut short: it has 63 bytes. A failed download");
        assertThat(store.locate(ID)).contains(params);

        Files.write(params, intact);
        assertThat(store.problem(ID)).isEmpty();
    }

    @Test
    void waitsForAria2() throws IOException {
        Path notes = Files.createFile(Path.of(params + ".aria2"));
        assertRefused("the file is still being downloaded");

        Files.delete(notes);
        assertThat(store.problem(ID)).isEmpty();
    }

    @Test
    void takesAnotherKeyOnlyForTests() {
        write(first, key(2));

        assertRefused("the file does not hold Filecoin's key for wpost-2k");
        assertThatThrownBy(() -> store.verifyingKey(ID)).hasMessageContaining("--test-params");
        assertThat(ParameterStore.testFiles(List.of(first)).problem(ID)).isEmpty();
        assertThat(ParameterStore.testFiles(List.of(first)).verifyingKey(ID)).isEqualTo(key(2));
    }

    @Test
    void theRealManifestRefusesASeededKey() {
        assertThat(ParameterStore.official(List.of(first)).problem(ID).orElseThrow())
                .contains("does not hold Filecoin's key");
    }

    @Test
    void aGoodFileInALaterDirectoryBeatsABadOne() throws IOException {
        Files.write(params, new byte[0]);
        Path good = write(second, OFFICIAL);

        assertThat(store.locate(ID)).contains(good);
        try (ParameterFile file = (ParameterFile) store.open(ID)) {
            assertThat(file.path()).isEqualTo(good);
        }
    }

    @Test
    void eitherFileGivesTheVerifyingKey() throws IOException {
        Files.delete(params);
        assertThat(store.verifyingKey(ID)).isEqualTo(OFFICIAL);

        Files.write(params, intact);
        Files.delete(vk);
        assertThat(store.verifyingKey(ID)).isEqualTo(OFFICIAL);
    }

    @Test
    void onlyTheWholeDigestFindsDamageFurtherIn() throws IOException {
        List<Long> progress = new ArrayList<>();
        assertThat(store.digestProblem(ID, progress::add)).isEmpty();
        assertThat(progress).hasSizeGreaterThan(1).isSorted().endsWith((long) intact.length);

        intact[intact.length - 1] ^= 1;
        Files.write(params, intact);
        assertThat(store.problem(ID)).isEmpty();
        assertThat(store.digestProblem(ID, _ -> {}).orElseThrow()).startsWith("the file is damaged: its digest is");
    }

    @Test
    void aSeedNeedsNoFileAndLeavesItsKey() {
        Path directory = second.resolve("new");
        ParameterStore seeded = ParameterStore.seeded(directory, 2);
        assertThat(seeded.problem(ID)).isEmpty();
        assertThat(seeded.open(ID)).isEqualTo(new SeededSrs(Trapdoor.fromSeed(2)));

        seeded.recordKey(ID, key(2));

        assertThat(seeded.verifyingKey(ID)).isEqualTo(key(2));
        assertThatThrownBy(() -> ParameterStore.seeded(directory, 3).verifyingKey(ID))
                .hasMessageStartingWith("the file was not made from this seed")
                .hasMessageEndingWith(".vk)");
    }

    @Test
    void testParametersNeverReplaceFilecoinsFiles() throws IOException {
        assertThatThrownBy(() -> ParameterStore.seeded(first, 2, manifest).recordKey(ID, key(2)))
                .hasMessageStartingWith("the file is Filecoin's own")
                .hasMessageEndingWith(vk + ")");
        assertThat(VerifyingKeyFile.read(vk)).isEqualTo(OFFICIAL);

        Files.delete(vk);
        assertThatThrownBy(() -> store.setupTarget(ID))
                .hasMessageStartingWith("the file is Filecoin's own")
                .hasMessageEndingWith(params + ")");

        write(first, key(2));
        assertThat(store.setupTarget(ID)).isEqualTo(params);
    }

    @Test
    void searchesTheConfiguredDirectoryThenTheUsualOnes() {
        assertThat(ParameterStore.searchPath(Optional.of(Path.of("/a")), Optional.of(Path.of("/b"))))
                .map(Path::toString)
                .containsExactly("/a", "/b", "/data/zk/params", "/var/tmp/filecoin-proof-parameters");
        assertThat(ParameterStore.searchPath(Optional.of(Path.of("/data/zk/params")), Optional.empty()))
                .hasSize(2);
    }

    private void assertRefused(String message) {
        assertThat(store.problem(ID).orElseThrow()).startsWith(message).endsWith(ID.fileStem() + ".params)");
        assertThatThrownBy(() -> store.open(ID))
                .isInstanceOf(ParameterException.class)
                .hasMessageStartingWith(message);
    }

    private static VerifyingKey key(long seed) {
        return Trapdoor.fromSeed(seed)
                .verifyingKey(Collections.nCopies(ID.circuit().inputs(), G1.GENERATOR));
    }

    /** The store reads no point beyond the key, so the rest may be zero. */
    private static Path write(Path directory, VerifyingKey key) {
        Path path = directory.resolve(ID.fileStem() + ".params");
        try (ParameterWriter writer = new ParameterWriter(path, ID.circuit())) {
            for (Query query : Query.values()) {
                byte[] points = new byte[query.size(ID.circuit()) * query.pointBytes()];
                writer.accept(query, 0, MemorySegment.ofArray(points));
            }
            writer.commit(key);
        }
        return path;
    }

    private static ParameterManifest.Entry entry(Path file) throws IOException {
        return new ParameterManifest.Entry(
                file.getFileName().toString(), ParameterManifest.digest(Files.readAllBytes(file)), "cid");
    }
}
