package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.filecoin.model.CircuitId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command around the derivation. Deriving even wpost-2k on the CPU takes a minute, so conformance/run does that. */
@Tag("slow")
class PrepareTest {
    private static final String NAME = CircuitId.parse("wpost-2k").fileStem() + ".prepared";

    @TempDir
    static Path made;

    @TempDir
    Path folder;

    @BeforeAll
    static void prepareFromTheSeed() {
        Cli run = prepare(made, "--seed", 7);

        assertThat(run.succeeded()).isEqualTo(made.resolve(NAME) + "\n");
        assertThat(run.err()).contains("hardly worth it");
        assertThat(made.toFile().list()).containsExactly(NAME);
    }

    @Test
    void aCopyIsCheckedAgainstTheOriginal() throws IOException {
        Path copy = Files.copy(made.resolve(NAME), folder.resolve(NAME));

        assertThat(prepare(folder, "--check").succeeded()).isEqualTo(copy + " is right\n");
    }

    @Test
    void aKeyThatIsThereIsKept() {
        Cli again = prepare(made);

        assertThat(again.succeeded()).isEqualTo(made.resolve(NAME) + "\n");
        assertThat(again.err()).contains("is prepared already");
    }

    @Test
    void aDamagedKeyFailsTheCheckAndIsReplaced() throws IOException {
        byte[] bytes = Files.readAllBytes(made.resolve(NAME));
        bytes[bytes.length / 2] ^= 1;
        Path damaged = Files.write(folder.resolve(NAME), bytes);

        prepare(folder, "--check").failed(1, "the file is damaged", damaged.toString());
        assertThat(prepare(folder, "--seed", 7).err()).contains("It will be replaced");
        assertThat(damaged).hasSameBinaryContentAs(made.resolve(NAME));
    }

    @Test
    void whatIsMissingOrWrongIsNamedBeforeAnyWork() {
        prepare(folder, "--check").failed(1, folder.resolve(NAME).toString(), "no such file");
        prepare(folder, "winning-2k").failed(1, "the file of winning-2k is missing");
        prepare(folder, "--seed", 8).failed(1, "was not made from this seed");
        prepare(folder, "--check", "--restart").failed(2, "--check writes nothing");
        Cli.run("prepare", "wpost-2k", "--params", Cli.parameters()).failed(1, "does not hold Filecoin's key");
        assertThat(folder).isEmptyDirectory();
    }

    private static Cli prepare(Path into, Object... more) {
        return Cli.proving(
                Stream.concat(Stream.of("prepare", "wpost-2k", "--set", "srs.prepared_dir=" + into), Stream.of(more))
                        .toArray());
    }
}
