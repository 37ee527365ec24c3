package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeParameters;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.server.Daemon;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands say of a prepared key of format 1. */
@Tag("slow")
class OlderFormatTest {
    private static final CircuitId SNAP = CircuitId.parse("snap-2k");
    private static final String ADVICE = "Deriving it again would save about \\d\\d% .* zeros: cuzk4j prepare snap-2k";

    @TempDir
    Path directory;

    private Path old;

    @BeforeEach
    void writeFormat1() throws IOException {
        FakeParameters.write(directory, SNAP);
        old = FakeParameters.writePrepared(directory, SNAP, false);
        try (RandomAccessFile file = new RandomAccessFile(old.toFile(), "rw")) {
            file.seek(16);
            file.writeInt(KeyFormat.PREPARED_1.version());
        }
    }

    @Test
    void doctorSaysWhatDerivingItAgainWouldSave() {
        assertThat(doctor()).contains("its prepared key is " + old).containsPattern(ADVICE);

        FakeParameters.writePrepared(directory, SNAP, false);
        assertThat(doctor()).contains("its prepared key is " + old).doesNotContain("again");
    }

    @Test
    void aNewerKeyInALaterFolderIsTaken(@TempDir Path later) {
        Path newer = FakeParameters.writePrepared(later, SNAP, false);

        assertThat(ParameterStore.testFiles(List.of(directory, later))
                        .prepared(SNAP)
                        .file())
                .contains(newer);
    }

    @Test
    void soDoesTheStatusOfADaemonThatHoldsIt() throws IOException {
        Path file = Files.writeString(
                directory.resolve("cuzk.toml"), "[daemon]\nlisten = \"unix://" + directory.resolve("sock") + "\"\n");
        Config config = Config.load(file, Map.of());
        try (Daemon daemon = Daemon.start(
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false).with(Setting.PRELOAD, List.of(SNAP)),
                        List.of(new FakeCard(0).spec()),
                        ParameterStore.testFiles(List.of(directory))))) {
            daemon.awaitReady();

            assertThat(Cli.run("status", "-c", file).succeeded()).containsPattern(ADVICE);
        }
    }

    private String doctor() {
        Stream<Object> options = Stream.of("--backend", "cpu", "--test-params", "--params", directory);
        return Cli.run(Stream.concat(Stream.of("doctor", "--size", "2k", "--kinds", "snap"), options)
                        .toArray())
                .out();
    }
}
