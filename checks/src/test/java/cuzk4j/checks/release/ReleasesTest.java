package cuzk4j.checks.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk.v1.ProofKind;
import cuzk4j.bridges.lotus.StrictMiner;
import cuzk4j.bridges.rig.ScriptedDaemon;
import cuzk4j.bridges.rig.SealedSectors;
import cuzk4j.engine.model.Setting;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Users of an earlier release lose nothing. Each release made its own fixtures, through {@code checks/record}: never
 * edit them. A fact that is given up on purpose goes into {@code breaks.txt}, and its upgrade step into the changelog.
 */
class ReleasesTest {
    private static final Path RELEASES = Program.ROOT.resolve("checks/releases");

    @TempDir
    static Path directory;

    /** In the directory with the requests and the parameters, which the first caller makes. */
    private static Program prepared() throws Exception {
        Program program = new Program(directory);
        if (!Files.exists(directory.resolve("params"))) {
            CommandFacts.prepare(program);
        }
        return program;
    }

    @Test
    void everyCommandAndFlagRemains() throws IOException {
        assertHolds("syntax.txt", CommandFacts.syntax());
    }

    @Test
    void everyMethodAndFieldOfOurServicesRemains() throws IOException {
        assertHolds("protocol.txt", ProtocolFacts.ofOurServices());
    }

    @Test
    @Tag("slow")
    void callsEndAsBeforeAndASeedGivesTheSameBytes() throws Exception {
        assertHolds("calls.txt", CommandFacts.calls(prepared()));
    }

    @Test
    @Tag("slow")
    void theDaemonShowsWhatItDidAndReplaysASavedRequest() throws Exception {
        Program program = prepared();
        List<Path> requests = stored("failed-request.json");
        Files.copy(requests.getFirst(), directory.resolve("saved.json"));
        assertHolds("daemon.txt", DaemonFacts.of(program, "saved.json"));
        JsonNode savedAgain =
                Facts.JSON.readTree(DaemonFacts.savedRequest(program).toFile());
        for (Path request : requests) {
            assertThat(savedAgain).isEqualTo(Facts.JSON.readTree(request.toFile()));
        }
    }

    @ParameterizedTest
    @MethodSource("configFiles")
    void aConfigFileWithEveryKeyIsUnderstood(Path file) {
        Config config = Config.load(file, Map.of());
        assertThat(config.notes()).filteredOn(Config.Note::warning).isEmpty();
        assertThat(config.paramCache()).contains(Path.of("/var/tmp/filecoin-proof-parameters"));
        assertThat(config.transport().keepalive()).isEqualTo(Duration.ofSeconds(30));
        assertThat(config.engine().get(Setting.PRELOAD))
                .map(Object::toString)
                .containsExactly("porep-32g", "wpost-32g");
        assertThat(config.monitor().traceFile()).isEqualTo(Path.of("/var/lib/cuzk4j/trace.json"));
    }

    @ParameterizedTest
    @MethodSource("benchReports")
    @Tag("slow")
    void aBenchReportOpensWithAllItsFigures(Path file, @TempDir Path own) throws Exception {
        Path report = Files.copy(file, own.resolve("old.json"));
        List<String> figures = Facts.JSON
                .readTree(report.toFile())
                .at("/runs/0/figures")
                .valueStream()
                .map(figure -> figure.get("name"))
                .map(JsonNode::asText)
                .toList();
        assertThat(figures).isNotEmpty();
        assertThat(new Program(own).succeed("bench --compare old.json old.json"))
                .contains(figures);
    }

    @ParameterizedTest
    @MethodSource("downloads")
    @Tag("slow")
    void aHalfFinishedDownloadIsResumed(Path downloads, @TempDir Path own) throws Exception {
        Folders.copy(downloads, own.resolve("downloads"), ".part");
        assertThat(BrokenGateway.fetch(new Program(own), ReleaseRecorder.DOWNLOADED_BYTES, 2000)
                        .status())
                .isOne();
        assertThat(list(own.resolve("downloads")))
                .singleElement()
                .satisfies(part -> assertThat(part).hasBinaryContent(BrokenGateway.content(2000)));
    }

    @ParameterizedTest
    @MethodSource("preparedKeys")
    @Tag("slow")
    void aPreparedKeyPassesItsCheckAndGivesThePlainKeysProof(Path key, @TempDir Path own) throws Exception {
        Folders.copy(prepared().directory().resolve("params"), own.resolve("params"), "");
        Folders.copy(key, own.resolve("params"), ".prepared");
        Files.copy(directory.resolve("good.json"), own.resolve("good.json"));
        Program prover = new Program(own);
        String options = " --backend cpu " + CommandFacts.TEST_FILES;

        prover.succeed("prepare wpost-2k --check" + options);
        prover.succeed("prove good.json plain.proof --unblinded --plain-key" + options);
        assertThat(prover.run("prove good.json prepared.proof --unblinded" + options)
                        .err())
                .contains("the prepared key of wpost-2k was used");
        assertThat(own.resolve("prepared.proof")).hasSameBinaryContentAs(own.resolve("plain.proof"));
    }

    @ParameterizedTest
    @MethodSource("lotusStates")
    @Tag("slow")
    void theLotusWorkerFinishesStoredCalls(Path state, @TempDir Path own) throws Exception {
        Folders.copy(state, own.resolve(LotusState.DIRECTORY), "");
        List<String> returned = new ArrayList<>();
        try (StrictMiner miner = new StrictMiner();
                ScriptedDaemon daemon = new ScriptedDaemon()) {
            Process worker = LotusState.startWorker(new Program(own), miner, daemon.address());
            try {
                for (ScriptedDaemon.Job job : List.of(daemon.next(), daemon.next())) {
                    if (job.request().getProofKind() == ProofKind.POREP_SEAL_COMMIT) {
                        SealedSectors.assertCarriesPorep(job.request());
                    } else {
                        SealedSectors.assertCarriesSnap(job.request());
                    }
                    job.prove();
                }
                while (returned.size() < 3) {
                    StrictMiner.Returned result = miner.nextReturned();
                    assertThat(list(state.resolve("calls")).toString())
                            .contains(result.call().at("/Sector/Number") + "-"
                                    + result.call().path("ID").asText());
                    returned.add(result.method() + " " + result.proof().asText() + " " + result.error());
                }
            } finally {
                Program.await(worker.destroyForcibly());
            }
        }
        String proof = Base64.getEncoder().encodeToString(ScriptedDaemon.PROOF.toByteArray());
        assertThat(returned)
                .contains(
                        "Filecoin.ReturnSealCommit2 " + proof + " null",
                        "Filecoin.ReturnProveReplicaUpdate2 " + proof + " null")
                .anyMatch(result -> result.contains("non-interactive"));
    }

    static List<Path> configFiles() throws IOException {
        return stored("every-key.toml");
    }

    static List<Path> benchReports() throws IOException {
        return stored("bench.json");
    }

    static List<Path> downloads() throws IOException {
        return stored("downloads");
    }

    static List<Path> preparedKeys() throws IOException {
        return stored("prepared");
    }

    static List<Path> lotusStates() throws IOException {
        return stored(LotusState.DIRECTORY);
    }

    /** The fixture of this name, from each release that has one. */
    private static List<Path> stored(String name) throws IOException {
        List<Path> found = list(RELEASES).stream()
                .map(release -> release.resolve(name))
                .filter(Files::exists)
                .toList();
        assertThat(found).isNotEmpty();
        return found;
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    private static void assertHolds(String name, Facts today) throws IOException {
        List<String> breaks = Files.readAllLines(RELEASES.resolve("breaks.txt"));
        for (Path fixture : stored(name)) {
            assertThat(Files.readAllLines(fixture))
                    .isNotEmpty()
                    .filteredOn(fact -> !today.lines().contains(fact) && !breaks.contains(fact))
                    .as("facts in %s that do not hold", RELEASES.relativize(fixture))
                    .isEmpty();
        }
    }
}
