package cuzk4j.groth16.prepare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.InstanceOfAssertFactories.THROWABLE;

import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.contract.ChainCircuit;
import cuzk4j.groth16.contract.ChainFiles;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.math.Workers;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.support.FilePaths;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class PreparationTest {
    /** 32 rows. */
    private static final ChainCircuit CHAIN = new ChainCircuit(3, 7);

    private static final Circuit CIRCUIT = CHAIN.circuit;

    private static final DiskRoom ROOM = new DiskRoom(CIRCUIT, Path.of(""), Path.of(""), _ -> 0);

    private static final Preparation.Listener DEAF = (_, _, _) -> {};

    @TempDir
    Path directory;

    private ChainFiles files;
    private ParameterFile original;
    private Preparation preparation;
    private Path target;
    private Path work;

    @BeforeEach
    void open() {
        files = write(1, directory.resolve("params"));
        original = files.original();
        preparation = preparationOf(original);
        target = directory.resolve("out/key.prepared");
        work = directory.resolve("work");
    }

    @AfterEach
    void close() {
        original.close();
    }

    @Test
    void progressRisesToOneAndOnlyTheResultIsLeft() {
        List<Double> progress = new ArrayList<>();
        preparation.run(target, work, false, (_, _, ofAll) -> progress.add(ofAll));

        assertThat(progress).isSorted().startsWith(0.0).endsWith(1.0);
        assertThat(directory.resolve("out").toFile().list()).containsExactly("key.prepared");
        assertThat(work).isEmptyDirectory();
    }

    @Test
    void aRunThatIsStoppedAfterEveryUnitStillEndsRight() {
        int runs = 1;
        while (!runUntil((_, units) -> units == 1)) {
            assertThat(target).doesNotExist();
            runs++;
        }

        assertThat(runs).isGreaterThan(32);
        assertThat(target).hasSameBinaryContentAs(files.prepared());
    }

    /** The journal is written last, so a kill can leave any part of the next unit's result behind. */
    @Test
    void whatAnUnrecordedUnitWroteIsOverwritten() throws IOException {
        runUntil((stage, _) -> stage.equals("G, pass 2"));
        Files.write(PreparedWriter.draftOf(target), "x".repeat(50_000).getBytes(UTF_8));

        assertThat(stages(false)).startsWith("G, pass 2");
        assertThat(target).hasSameBinaryContentAs(files.prepared());
    }

    @Test
    void workIsBegunAgainOnRequestOrWithoutItsDraft() throws IOException {
        runUntil((stage, _) -> stage.equals("INTT of alpha G, pass 1"));
        assertThat(stages(true)).startsWith("G, pass 1");

        runUntil((stage, _) -> stage.equals("INTT of alpha G, pass 1"));
        Files.delete(PreparedWriter.draftOf(target));
        assertThat(stages(false)).startsWith("G, pass 1");
        assertThat(target).hasSameBinaryContentAs(files.prepared());
    }

    @Test
    void workForOtherParametersIsNotResumed() {
        runUntil((stage, _) -> stage.equals("INTT of alpha G, pass 1"));
        ChainFiles other = write(2, directory.resolve("other"));
        try (ParameterFile file = other.original()) {
            preparationOf(file).run(target, work, false, DEAF);
        }

        assertThat(target).hasSameBinaryContentAs(other.prepared());
    }

    /** Release 0.1.0 left this journal. Its units were those of other steps, and its draft has another L′. */
    @Test
    void workOnFormat1IsNotResumed() throws IOException {
        runUntil((stage, _) -> stage.equals("B's product"));
        Files.writeString(
                work.resolve("key.prepared.work/journal"),
                "cuzk4j prepare 1\n%s\n%s\nkeeps G: true\nunits: 25\n"
                        .formatted(PreparedFile.identity(original.verifyingKey()), target));

        assertThat(stages(false)).startsWith("G, pass 1");
        assertThat(target).hasSameBinaryContentAs(files.prepared());
    }

    @Test
    void aKeyOfFormat1PassesTheCheckAndProvesTheSameBytes() throws IOException {
        ChainFiles released = new ChainFiles(CIRCUIT, files.params(), copyFormat1());
        preparation.check(released.prepared(), DEAF);

        try (Backend cpu = new CpuBackend(Workers.SERIAL);
                BaseFile file = released.open(true);
                ProvingKey old = cpu.load(CIRCUIT, file, Lane.BULK).run();
                ProvingKey plain = cpu.load(CIRCUIT, original, Lane.BULK).run()) {
            assertThat(old.form().format()).isEqualTo(KeyFormat.PREPARED_1);
            assertThat(ChainCircuit.prove(old, CHAIN.witness(0)))
                    .isEqualTo(ChainCircuit.prove(plain, CHAIN.witness(0)));
        }
    }

    @Test
    void aKeyWithTheOtherFormatsNumberFailsTheCheck() throws IOException {
        Path old = copyFormat1();
        Files.write(old, ByteBuffer.wrap(Files.readAllBytes(old)).putInt(16, 2).array());

        assertThatThrownBy(() -> preparation.check(old, DEAF)).hasMessageContaining("is wrong");
    }

    @Test
    void aKeyOfFormat1StaysUntilItsSuccessorIsChecked() throws IOException {
        byte[] old = Files.readAllBytes(copyFormat1());

        preparation.run(target, work, false, (_, _, _) -> assertThat(target).hasBinaryContent(old));

        assertThat(target).hasSameBinaryContentAs(files.prepared());
    }

    /** 242 rows make several units in a product, so that its rows are deleted as it goes. */
    @Test
    void aProductOnATightDiskDeletesItsRowsAndCanBeStoppedAfterEveryUnit() {
        Circuit circuit = new ChainCircuit(5, 45).circuit;
        long least = new DiskRoom(circuit, directory, directory, _ -> 0).least();
        List<Long> rowFiles = new ArrayList<>();
        try (Backend cpu = new CpuBackend(Workers.SERIAL)) {
            files = ChainFiles.write(cpu, circuit, Trapdoor.fromSeed(1), directory.resolve("longer"));
        }
        try (ParameterFile file = files.original()) {
            preparation =
                    new Preparation(circuit, file, new CpuArithmetic(Workers.common()), Workers.common(), _ -> least);
            while (!runUntil((stage, units) -> stage.equals("A's product") && units > 0 && noteRowFiles(rowFiles))) {
                assertThat(target).doesNotExist();
            }
        }

        assertThat(rowFiles)
                .isSortedAccordingTo(Comparator.reverseOrder())
                .startsWith(4L)
                .endsWith(3L, 1L, 0L);
        assertThat(target).hasSameBinaryContentAs(files.prepared());
    }

    @Test
    void aResultFromADamagedWorkFileIsNeverNamed() throws IOException {
        runUntil((stage, _) -> stage.equals("B's product"));
        Path u = work.resolve("key.prepared.work/rows-B.0");
        Files.write(u, new byte[(int) Files.size(u)]);

        assertThatThrownBy(() -> preparation.run(target, work, false, DEAF))
                .isInstanceOf(ParameterException.class)
                .hasMessageContainingAll(
                        "does not match the original", files.params().toString());
        assertThat(directory.resolve("out")).isEmptyDirectory();
        assertThat(work).isEmptyDirectory();
    }

    @Test
    void aDamagedOriginalIsNamed() throws IOException {
        ChainFiles.flip(files.params(), original.locate(Query.H, 20).offset() + 5);
        try (ParameterFile damaged = files.original()) {
            assertThatThrownBy(() -> preparationOf(damaged).run(target, work, false, DEAF))
                    .hasMessageStartingWith("the file is damaged: point 20 of h")
                    .hasMessageEndingWith(files.params() + ")");
        }
        assertThat(target).doesNotExist();
    }

    @Test
    void aSecondRunOnTheSameResultIsRefused() {
        List<Throwable> refusals = new ArrayList<>();
        preparation.run(target, work, false, (_, _, ofAll) -> {
            if (ofAll == 0) {
                refusals.add(catchThrowable(() -> preparation.run(target, directory.resolve("else"), false, DEAF)));
            }
        });

        assertThat(refusals)
                .singleElement(THROWABLE)
                .hasMessage("the file is being prepared by another process (" + target + ")");
        assertThat(target).hasSameBinaryContentAs(files.prepared());
    }

    @Test
    void aDiskWithoutRoomIsRefusedBeforeAnyWork() {
        assertThatThrownBy(() -> withFreeBytes(ROOM.least() - 1).run(target, work, false, DEAF))
                .hasMessage("the folder has 0 MiB free, but the prepared key and its work files would take 1 MiB ("
                        + directory.resolve("out") + ")");
        assertThat(directory.resolve("out")).isEmptyDirectory();
    }

    @Test
    void aTightDiskCostsOneMoreTransformEvenIfRoomComesLater() {
        assertThat(stages(false)).doesNotContain("G again, pass 1");

        preparation = withFreeBytes(ROOM.least());
        runUntil((stage, _) -> stage.equals("INTT of alpha G, pass 1"));
        assertThat(PreparedWriter.draftOf(target)).isEmptyFile();
        assertThat(work.resolve("key.prepared.work").toFile().list())
                .allMatch(name -> name.matches("journal|(l-A|inputs-A|ntt-B)\\.\\d+"));

        preparation = preparationOf(original);
        assertThat(stages(false)).startsWith("INTT of alpha G, pass 1").contains("G again, pass 1");
        assertThat(target).hasSameBinaryContentAs(files.prepared());
    }

    /** The wrong point is on the curve and the checksum is right, so only the random combination can tell. */
    @ParameterizedTest
    @CsvSource({"H, 0", "H, 31", "L, 0", "L, 29"})
    void theCheckFindsOneWrongPoint(Query query, int index) throws IOException {
        preparation.check(files.prepared(), DEAF);
        forge(writer -> writer.accept(query, index, MemorySegment.ofArray(G1.GENERATOR.serialize())));

        assertThatThrownBy(() -> preparation.check(files.prepared(), DEAF))
                .hasMessage(
                        "the file is wrong: its points do not follow from the original's (" + files.prepared() + ")");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theCheckFindsAWrongPointOfAnInput(int input) throws IOException {
        List<G1> bases = new ArrayList<>();
        try (BaseFile file = files.open(true)) {
            bases.addAll(file.form().inputBases());
        }
        bases.set(input, G1.GENERATOR);
        forge(writer -> writer.accept(new KeyForm(KeyFormat.NEWEST, bases)));

        assertThatThrownBy(() -> preparation.check(files.prepared(), DEAF)).hasMessageContaining("is wrong");
    }

    /** What release 0.1.0 made of these parameters. */
    private Path copyFormat1() throws IOException {
        Files.createDirectories(FilePaths.directoryOf(target));
        try (InputStream released = getClass().getResourceAsStream("format-1.prepared")) {
            Files.copy(released, target);
        }
        return target;
    }

    private boolean noteRowFiles(List<Long> counts) {
        return counts.add(Stream.of(work.resolve("key.prepared.work").toFile().list())
                .filter(name -> name.startsWith("rows-A."))
                .count());
    }

    private void forge(Consumer<PreparedWriter> change) throws IOException {
        Files.move(files.prepared(), PreparedWriter.draftOf(files.prepared()));
        try (PreparedWriter writer = new PreparedWriter(files.prepared(), CIRCUIT, original.verifyingKey())) {
            change.accept(writer);
            writer.finish(Workers.SERIAL);
            writer.commit();
        }
    }

    /** Stops before the check at the first stage and count of finished units that fit. Tells whether the run ended. */
    private boolean runUntil(BiPredicate<String, Integer> stop) {
        AtomicInteger calls = new AtomicInteger();
        try {
            preparation.run(target, work, false, (stage, _, _) -> {
                if (!stage.equals(Preparation.CHECK) && stop.test(stage, calls.getAndIncrement())) {
                    throw new CancellationException();
                }
            });
            return true;
        } catch (CancellationException _) {
            return false;
        }
    }

    private List<String> stages(boolean restart) {
        List<String> stages = new ArrayList<>();
        preparation.run(target, work, restart, (stage, _, _) -> stages.add(stage));
        return stages;
    }

    private Preparation withFreeBytes(long free) {
        return new Preparation(CIRCUIT, original, new CpuArithmetic(Workers.common()), Workers.common(), _ -> free);
    }

    private static Preparation preparationOf(ParameterFile file) {
        return new Preparation(CIRCUIT, file, new CpuArithmetic(Workers.common()), Workers.common());
    }

    private static ChainFiles write(long seed, Path directory) {
        try (Backend cpu = new CpuBackend(Workers.SERIAL)) {
            return ChainFiles.write(cpu, CIRCUIT, Trapdoor.fromSeed(seed), directory);
        }
    }
}
