package cuzk4j.bridges.lotus;

import static cuzk4j.bridges.rig.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.lotus.StrictMiner.Returned;
import cuzk4j.bridges.rig.FakeCardDaemon;
import cuzk4j.bridges.rig.FakeCardDaemon.Card;
import cuzk4j.bridges.rig.JavaProcess;
import cuzk4j.bridges.rig.SealedSectors;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.client.DaemonClient;
import cuzk4j.protocol.Address;
import cuzk4j.server.log.Logging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The worker and the real daemon as processes, which get SIGKILL with calls in flight. */
@Tag("slow")
class LotusKillTest {
    @TempDir
    Path directory;

    static void main(String[] arguments) throws IOException, InterruptedException {
        Path directory = Path.of(arguments[0]);
        Logging.configure("trace");
        DaemonLink daemon = new DaemonLink(
                Address.parse(FakeCardDaemon.address(directory)), address -> DaemonClient.connect(address.toString()));
        LotusWorker.Setup setup = new LotusWorker.Setup(
                new Address.Tcp("127.0.0.1", 0),
                directory.resolve("state"),
                "w",
                4,
                Set.of(LotusTask.values()),
                Optional.empty());
        new LotusWorker(setup, System.getenv(), daemon).run();
    }

    @Test
    void callsOutliveKillsOfTheWorkerTheDaemonAndTheMiner() throws Exception {
        try (StrictMiner miner = new StrictMiner();
                JavaProcess stuckDaemon = FakeCardDaemon.start(directory, Card.STUCK);
                JavaProcess firstWorker = worker(miner)) {
            WorkerCaller caller = miner.nextWorker();
            stuckDaemon.awaitLog("cuzk-daemon ready");
            JsonNode commit = caller.commit(1);
            JsonNode update = caller.update(5);
            awaitBothInTheDaemonsList();
            assertThat(caller.with("stray.secret.token").send("Version").statusCode())
                    .isEqualTo(401);
            stuckDaemon.close();
            firstWorker.awaitLog("lotus-porep-1000-1 waits, and will be sent again");
            JsonNode otherSectors = caller.commit(2);
            firstWorker.close();

            try (JavaProcess secondWorker = worker(miner)) {
                miner.nextWorker();
                miner.kill();
                try (JavaProcess _ = FakeCardDaemon.start(directory, Card.SOUND)) {
                    secondWorker.awaitLog("lotus-porep-1000-1 waits to be returned");
                    secondWorker.awaitLog("lotus-snap-1000-1 waits to be returned");
                    secondWorker.awaitLog("lotus-porep-1000-2 waits to be returned");
                }
                miner.restart();

                Map<JsonNode, Returned> results = new HashMap<>();
                while (results.size() < 3) {
                    Returned result = miner.nextReturned();
                    results.put(result.call(), result);
                }
                assertThat(results).hasEntrySatisfying(commit, result -> assertProves(result, SealedSectors.POREP));
                assertThat(results).hasEntrySatisfying(update, result -> assertProves(result, SealedSectors.SNAP));
                assertThat(results)
                        .hasEntrySatisfying(
                                otherSectors,
                                result -> assertThat(result.error().toString())
                                        .contains("replica_id is not that of miner 1000 and sector 2"));
                miner.nextWorker().result("WaitQuiet");
                assertThat(directory.resolve("state/calls")).isEmptyDirectory();
                assertThat(firstWorker.log() + secondWorker.log()).doesNotContain("secret");
            }
        }
    }

    /** Docker Compose gives such names, and Java's own HTTP client refuses them. */
    @Test
    void aMinerIsFoundByANameWithAnUnderscore() throws Exception {
        Path hosts = Files.writeString(directory.resolve("hosts"), "127.0.0.1 lotus_miner\n");
        try (StrictMiner miner = new StrictMiner();
                JavaProcess worker = new JavaProcess(
                        directory,
                        Map.of(
                                "JAVA_TOOL_OPTIONS",
                                "-Djdk.net.hosts.file=" + hosts,
                                "MINER_API_INFO",
                                StrictMiner.OPERATOR + ":"
                                        + miner.multiaddr().replace("ip4/127.0.0.1", "dns/lotus_miner")),
                        LotusKillTest.class,
                        directory.toString())) {
            worker.awaitLog("registered with the miner at http://lotus_miner:");
        }
    }

    private JavaProcess worker(StrictMiner miner) throws IOException {
        return new JavaProcess(
                directory, miner.environment(StrictMiner.OPERATOR), LotusKillTest.class, directory.toString());
    }

    private void awaitBothInTheDaemonsList() throws Exception {
        try (DaemonClient client = DaemonClient.connect(FakeCardDaemon.address(directory))) {
            until(() -> client.jobs().getUnfinishedCount() == 2);
            assertThat(client.jobs().getUnfinishedList())
                    .allMatch(job -> job.getMinerId() == 1000 && job.getSectorNumber() == 1);
        }
    }

    private void assertProves(Returned result, SubmitProofRequest request) {
        assertThat(result.error().isNull()).as("%s", result).isTrue();
        SealedSectors.assertProves(Base64.getDecoder().decode(result.proof().asText()), request, directory);
    }
}
