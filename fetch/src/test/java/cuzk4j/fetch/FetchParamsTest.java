package cuzk4j.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import cuzk4j.filecoin.model.CircuitId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is fetched, and where it goes. */
class FetchParamsTest extends FetchFixture {
    @Test
    void theLengthsFollowFromTheReferencesCircuits() throws IOException {
        Path vectors = Path.of(System.getProperty("cuzk4j.root"), "conformance/vectors/circuits.jsonl");
        assertThat(Files.readAllLines(vectors)).hasSize(20).allSatisfy(line -> {
            JsonNode circuit = new ObjectMapper().readTree(line);
            long inputs = circuit.get("inputs").asLong();
            long domain = Long.highestOneBit(circuit.get("constraints").asLong() + inputs - 1) * 2;
            long inB = 1 + circuit.get("auxInB").asLong();
            long g1 = domain
                    - 1
                    + circuit.get("aux").asLong()
                    + inputs
                    + circuit.get("auxInA").asLong()
                    + inB;
            long key = 868 + 96 * inputs;
            assertThat(PublishedFile.of(CircuitId.parse(circuit.get("circuit").asText())))
                    .map(PublishedFile::bytes)
                    .containsExactly(key, key + 5 * Integer.BYTES + 96 * g1 + 192 * inB);
        });
    }

    @Test
    void replacesADamagedFile() throws Exception {
        Files.write(ours.resolve(NAME), new byte[CONTENT.length]);
        assertFetched(honest());
    }

    @Test
    void aWholeFileInAnotherDirectoryIsNotFetchedAgain() throws Exception {
        Files.write(curios.resolve(NAME), CONTENT);
        LoopbackGateway gateway = honest();
        fetch(gateway);
        assertThat(gateway.calls).isEmpty();
        assertThat(ours).isEmptyDirectory();
    }

    @Test
    void aDamagedFileThatHidesAWholeOneIsMendedFromIt() throws Exception {
        Files.write(ours.resolve(NAME), new byte[CONTENT.length]);
        Files.write(curios.resolve(NAME), CONTENT);
        assertFetched(gateway(call -> call.status(404)));
    }

    @ParameterizedTest
    @ValueSource(strings = {NAME, NAME + ".part", CID})
    void goesOnFromWhatAnotherDownloaderLeft(String name) throws Exception {
        Path left = Files.write(curios.resolve(name), first(45_678));
        LoopbackGateway gateway = honest();
        assertFetched(gateway);
        assertThat(gateway.calls).allMatch(call -> call.from() >= 45_678);
        assertThat(left).hasBinaryContent(first(45_678));
    }

    @Test
    void aLeftoverThatIsWrongCostsOnlyTime() throws Exception {
        Files.write(ours.resolve(NAME), new byte[45_678]);
        assertFetched(honest());
    }

    @Test
    void leavesCuriosRunningDownloadAloneAndFinishesAStoppedOne() throws Exception {
        // Of 13 pieces of 8,000 bytes, aria2c has 0 to 2, 5, 8 and the short last one.
        byte[] holed = CONTENT.clone();
        List<Integer> missing = List.of(3, 4, 6, 7, 9, 10, 11);
        missing.forEach(piece -> Arrays.fill(holed, piece * 8000, (piece + 1) * 8000, (byte) 0));
        ByteBuffer notes = ByteBuffer.allocate(40)
                .putShort((short) 1)
                .putInt(0)
                .putInt(0)
                .putInt(8000)
                .putLong(CONTENT.length)
                .putLong(0)
                .putInt(2)
                .putShort((short) 0b1110_0100_1000_1000);
        List<Path> left = List.of(
                Files.write(ours.resolve(NAME), holed), Files.write(ours.resolve(NAME + ".aria2"), notes.array()));
        LoopbackGateway gateway = honest();
        assertFails("aria2c", gateway);
        assertThat(ours.resolve(NAME)).hasBinaryContent(holed);

        for (Path file : left) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        }
        assertFetched(gateway);
        assertThat(gateway.calls)
                .allMatch(call -> missing.contains(call.from() / 8000) && missing.contains((call.to() - 1) / 8000));
    }

    @Test
    void nothingIsFetchedUnlessAllFilesFit() throws Exception {
        long most = Files.getFileStore(ours).getUsableSpace() * 2 / 3;
        files = List.of(files.getFirst(), published("a", CONTENT, most), published("b", CONTENT, most));
        LoopbackGateway gateway = honest();
        assertFails("Make room", gateway);
        assertThat(gateway.calls).isEmpty();
    }

    @Test
    void aDirectoryThatExistsIsPreferredUnlessTheUserHasChosen() throws Exception {
        Files.delete(ours);
        chosen = false;
        fetch(honest());
        assertThat(curios.resolve(NAME)).hasBinaryContent(CONTENT);
        assertThat(ours).doesNotExist();

        Files.delete(curios.resolve(NAME));
        chosen = true;
        assertFetched(honest());
    }

    @Test
    void onANewHostTheFilesGoWhereCurioLooksAndCurioCanUseTheFolder() throws Exception {
        Files.delete(ours);
        Files.delete(curios);
        chosen = false;
        fetch(honest());

        assertThat(ours).doesNotExist();
        assertThat((int) Files.getAttribute(curios, "unix:mode") & 07777).isEqualTo(01777);
        assertThat((int) Files.getAttribute(curios.resolve(NAME), "unix:mode") & 07777)
                .isEqualTo(0644);
    }

    @Test
    void aLinkToAnotherDiskStaysALink() throws Exception {
        Path disk = Files.createDirectory(curios.resolve("disk"));
        Files.createSymbolicLink(ours.resolve(NAME), ours.relativize(disk.resolve(NAME)));
        assertFetched(honest());
        assertThat(ours.resolve(NAME)).isSymbolicLink();
        assertThat(disk.toFile().list()).containsExactly(NAME);
    }

    @Test
    void noLinkLeadsUsToWriteAnotherFile() throws Exception {
        Path precious = Files.writeString(curios.resolve("precious"), "mine");
        Files.createSymbolicLink(part(), precious);
        assertFails("cannot write", honest());
        Files.move(part(), ours.resolve(NAME));
        assertFetched(honest());
        assertThat(precious).hasContent("mine");
    }

    @Test
    void aLinkedDirectoryIsUsedOnceItsDiskIsThere() throws Exception {
        Path disk = curios.resolve("disk");
        ours = Files.createSymbolicLink(ours.resolve("link"), disk);
        assertFails("link to nowhere", honest());
        Files.createDirectory(disk);
        assertFetched(honest());
    }
}
