package cuzk4j.bridges.lotus;

import static cuzk4j.bridges.lotus.WorkerCaller.JSON;
import static cuzk4j.bridges.lotus.WorkerCaller.phase1;
import static cuzk4j.bridges.lotus.WorkerCaller.sector;
import static cuzk4j.bridges.lotus.WorkerCaller.updateParameters;
import static cuzk4j.bridges.rig.Eventually.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.bridges.lotus.StrictMiner.Returned;
import cuzk4j.bridges.rig.ScriptedDaemon;
import cuzk4j.bridges.rig.ScriptedDaemon.Job;
import cuzk4j.bridges.rig.SealedSectors;
import cuzk4j.bridges.rpc.SilenceWatch;
import cuzk4j.engine.model.Failure.Cause;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A task's way from the miner to the daemon and back. */
class LotusTasksTest {
    private WorkerRig rig;
    private WorkerCaller worker;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        rig = new WorkerRig(directory);
        worker = rig.registered();
    }

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void aCommitIsStoredBeforeItsAnswerAndForgottenAfterItsReturn() throws Exception {
        JsonNode call = worker.result("SealCommit2", sector(-1, -2, 5), phase1());

        assertThat(call.path("Sector")).hasToString("{\"Miner\":18446744073709551615,\"Number\":18446744073709551614}");
        assertThat(rig.calls())
                .singleElement()
                .asString()
                .contains(call.path("ID").asText());
        Job job = rig.daemon.next();
        SealedSectors.assertCarriesPorep(job.request());
        assertThat(List.of(
                        job.request().getMinerId(),
                        job.request().getSectorNumber(),
                        job.request().getRegisteredProof()))
                .containsExactly(-1L, -2L, 5L);
        job.prove();
        assertProof(call, "Filecoin.ReturnSealCommit2");
        until(() -> rig.calls().isEmpty());
    }

    @Test
    void anUpdateGetsTheUpdateProofOfEveryFamilyOfSeals() throws Exception {
        for (int sealProof : new int[] {0, 5, 10, 15}) {
            JsonNode call = worker.update(sealProof);

            Job job = rig.daemon.next();
            SealedSectors.assertCarriesSnap(job.request());
            assertThat(job.request().getMinerId()).isEqualTo(1000);
            assertThat(job.request().getSectorNumber()).isEqualTo(1);
            job.prove();
            assertProof(call, "Filecoin.ReturnProveReplicaUpdate2");
        }
        worker.update(8);
        assertThat(rig.daemon.next().request().getRegisteredProof()).isEqualTo(3);
    }

    @Test
    void keysMayComeInAnyOrderAndBase64MayBeEscaped() throws Exception {
        String escaped = "\"\\u0065" + phase1().substring(2);
        JsonNode answer = JSON.readTree(worker.post("{\"params\": [" + sector(1000, 1, 5) + ",\r\n" + escaped
                        + "], \"method\": \"Filecoin.SealCommit2\", \"id\": \"a\"}")
                .body());

        assertThat(answer.path("id").asText()).isEqualTo("a");
        SealedSectors.assertCarriesPorep(rig.daemon.next().request());
    }

    @Test
    void onlyAFaultOfTheInputIsReturnedAsAnError() throws Exception {
        List<Cause> passing = new ArrayList<>(List.of(Cause.values()));
        passing.remove(Cause.INPUT);
        for (Cause cause : passing) {
            JsonNode call = worker.commit(1);
            rig.daemon.next().fail(cause, "a passing fault");
            rig.daemon.next().prove();
            assertProof(call, "Filecoin.ReturnSealCommit2");
        }
        JsonNode call = worker.commit(1);
        rig.daemon.next().fail(Cause.INPUT, "a broken Merkle path");
        assertError(call, "a broken Merkle path");
    }

    @Test
    void badInputGetsACallIdAndAnErrorThatNamesTheCauseWithNoDaemon() throws Exception {
        rig.daemon.close();
        String sector = sector(1000, 1, 5);
        assertError(commit(sector, "\"not base64!\""), "the C1 output is not standard base64");
        assertError(commit(sector, "\"e30\""), "the C1 output is not standard base64");
        assertError(commit(sector, "null"), "the C1 output must be a string");
        assertError(commit(sector), "lacks a parameter: the C1 output");
        assertError(commit(sector, "\"e30=\"", "1"), "too many parameters");
        assertError(commit(sector, "[}"), "must be a string");
        assertError(commit(sector(1000, 1, 15), phase1()), "non-interactive PoRep (ProofType 15)");
        assertError(commit(sector(1000, 1, 20), phase1()), "ProofType 20 is not a seal proof");
        assertError(commit("{\"ID\":{\"Miner\":-1,\"Number\":1}}", phase1()), "ID.Miner must be a whole number");
        assertError(commit("null", phase1()), "ID.Miner must be a whole number");

        assertError(updateWith(1, updateParameters(5)[3]), "sectorKey is not the CID of sealed sector data");
        assertError(updateWith(2, "null"), "newSealed must be a CID");
        assertError(updateWith(3, "{\"/\":\"baga6ea4seaq\"}"), "newUnsealed is not the CID of unsealed");
        assertError(updateWith(4, "[\"AA==\",7]"), "vanillaProofs[1] must be a string");
        assertError(updateWith(4, "[" + "\"\",".repeat(50_000) + "\"\"]"), "limit of 1024 partitions");
        until(() -> rig.calls().isEmpty());
    }

    @Test
    @Tag("slow")
    void aCallPastTheLimitIsRefusedFromItsFirstBytes() throws Exception {
        assertError(beginHugeCommit(8), "limit of 100 MiB");
        assertError(beginHugeCommit(18), "non-interactive PoRep");
        assertError(commit(sector(1000, 1, 8), "\"" + "A".repeat(101 << 20) + "\""), "limit of 100 MiB");
    }

    @Test
    void anUploadThatBreaksIsNoCallAndHoldsUpNoHeartbeat() throws Exception {
        try (Socket _ = begin(50_000_000, 8)) {
            assertThat(worker.sessionError()).isEmpty();
        }
        worker.result("WaitQuiet");
        assertThat(rig.calls()).isEmpty();
        assertThat(rig.miner.hasReturned()).isFalse();
    }

    @Test
    void callersWithoutATokenAreBoundedAndDropNoCallOfTheMiners() throws Exception {
        Path calls = blockTheDisk();
        FutureTask<JsonNode> held = new FutureTask<>(() -> worker.commit(1));
        Thread.startVirtualThread(held);
        until(() -> worker.sessionError().contains("cannot write"));
        List<Socket> strangers = new ArrayList<>();
        try {
            until(() -> {
                for (int i = 0; i < SilenceWatch.MOST_STRANGERS; i++) {
                    strangers.add(
                            new Socket(worker.url().getHost(), worker.url().getPort()));
                    strangers.getLast().getOutputStream().write("POST /rpc/v0 HTTP/1.1\r\nA: b".getBytes(UTF_8));
                }
                return isClosedByPeer(strangers.getFirst());
            });
            Files.delete(calls);

            rig.daemon.next().prove();
            assertProof(held.get(), "Filecoin.ReturnSealCommit2");
            until(() -> worker.sessionError().isEmpty());
        } finally {
            for (Socket stranger : strangers) {
                stranger.close();
            }
        }
    }

    /** More than the port takes in all. The test keeps only the newest open, since the others have been dropped. */
    @ParameterizedTest
    @ValueSource(strings = {"", "POST /rpc/v0 HTTP/1.1\r\nA: b"})
    @Tag("slow")
    void noNumberOfConnectionsWithoutATokenShutsTheMinerOut(String start) throws Exception {
        Queue<Socket> open = new ArrayDeque<>();
        try {
            for (int i = 0; i < 8500; i++) {
                Socket stranger =
                        new Socket(worker.url().getHost(), worker.url().getPort());
                open.add(stranger);
                stranger.getOutputStream().write(start.getBytes(UTF_8));
                if (open.size() > 3 * SilenceWatch.MOST_STRANGERS) {
                    try (Socket oldest = open.remove()) {
                        until(() -> isClosedByPeer(oldest));
                    }
                }
            }
            JsonNode call = worker.commit(1);
            rig.daemon.next().prove();
            assertProof(call, "Filecoin.ReturnSealCommit2");
        } finally {
            for (Socket stranger : open) {
                stranger.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"/rpc/v0, 15000, 200", "/rpc/v0, 17000, 400", "/other, 0, 404"})
    void headersHaveALimitAndABodyMayComeInChunks(String path, int padding, int status) throws Exception {
        String body = WorkerCaller.body("Version");
        String request =
                "POST %s HTTP/1.1\r\nAuthorization: Bearer %s\r\nA: %s\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
                        .formatted(path, worker.token(), "b".repeat(padding), body.length(), body);
        try (Socket socket = new Socket(worker.url().getHost(), worker.url().getPort())) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 " + status);
        }
    }

    @Test
    void onlyACallersOwnSilenceDropsItsCall() throws Exception {
        Path calls = blockTheDisk();
        FutureTask<JsonNode> held = new FutureTask<>(() -> worker.commit(1));
        Thread.startVirtualThread(held);
        until(() -> worker.sessionError().contains("cannot write"));
        try (Socket inHeaders = new Socket(worker.url().getHost(), worker.url().getPort());
                Socket inBody = begin(50_000_000, 8)) {
            inHeaders.getOutputStream().write("POST /rpc".getBytes(UTF_8));
            for (Socket silent : List.of(inHeaders, inBody)) {
                until(() -> {
                    rig.time.skip(SilenceWatch.LIMIT);
                    return isClosedByPeer(silent);
                });
            }
        }
        Files.delete(calls);

        rig.daemon.next().prove();
        assertProof(held.get(), "Filecoin.ReturnSealCommit2");
    }

    @Test
    void aDiskThatTakesNothingFailsTheHeartbeatBeforeACallComes() throws Exception {
        Path aside = Files.move(rig.state, rig.state.resolveSibling("aside"));
        // The worker makes its directory again whenever it tries the disk.
        until(() -> {
            var _ = rig.state.toFile().delete();
            return rig.state.toFile().createNewFile();
        });
        until(() -> worker.sessionError().contains("cannot write to"));
        Files.delete(rig.state);
        until(() -> worker.sessionError().isEmpty());

        try (CallStore store = CallStore.open(aside.resolve("another"))) {
            assertThatThrownBy(() -> store.requireRoom(Long.MAX_VALUE)).hasMessageContaining("free");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a changed letter", "a changed checksum", "a cut", "an empty file"})
    void aCallThatIsDamagedOnTheDiskDoesNotBlameItsSector(String damage) throws Exception {
        JsonNode call = worker.commit(1);
        Job first = rig.daemon.next();
        Path file = rig.calls().getFirst();
        byte[] content = Files.readAllBytes(file);
        switch (damage) {
            case "a changed letter" -> content[50_000] = (byte) (content[50_000] == 'A' ? 'B' : 'A');
            case "a changed checksum" -> content[30] ^= 1;
            case "a cut" -> content = Arrays.copyOf(content, 4096);
            default -> content = new byte[0];
        }
        Files.write(file, content);
        first.fail(Cause.CARD, "a passing fault");

        assertError(call, content.length > 0 ? "is damaged. The sector is not at fault" : "its disk may be at fault");
        assertThat(rig.daemon.hasJob()).isFalse();
    }

    @Test
    void aStoredCallIsStillTheMinersRequestAndCanBeReadBack() throws Exception {
        worker.update(5);
        byte[] content = Files.readAllBytes(rig.calls().getFirst());

        ObjectNode stored = (ObjectNode) JSON.readTree(content);
        assertThat(stored.remove("cuzk4j").asText()).startsWith("format 2");
        assertThat(stored).isEqualTo(JSON.readTree(WorkerCaller.body("ProveReplicaUpdate2", updateParameters(5))));
        assertThat(StoredCall.parse(content)).hasValue(rig.daemon.next().request());
    }

    @Test
    void callsThatWaitHoldNoSlot() throws Exception {
        for (int sector = 1; sector <= 4; sector++) {
            worker.update(5);
            worker.commit(sector);
        }
        worker.commit(5);
        Job job = rig.daemon.next();
        for (; job.request().getSectorNumber() != 5; job = rig.daemon.next()) {
            job.fail(Cause.PARAMETERS, "its file is missing");
        }
        job.prove();
        assertThat(rig.miner.nextReturned().call().at("/Sector/Number").intValue())
                .isEqualTo(5);
    }

    @Test
    void anOlderDaemonIsRefusedUntilItIsUpgraded() throws Exception {
        rig.daemon.setOlder(true);
        until(() -> worker.sessionError().contains("is older than this command; upgrade it"));
        JsonNode call = worker.commit(1);
        rig.daemon.setOlder(false);
        rig.daemon.next().prove();
        assertProof(call, "Filecoin.ReturnSealCommit2");
    }

    @Test
    void aDaemonThatIsAwayOrNotServingStopsNewTasksAndLosesNone() throws Exception {
        rig.daemon.serve();
        until(() -> worker.sessionError().contains("cannot prove porep-2k: its file is missing"));
        rig.daemon.serve("porep-2k");
        JsonNode running = worker.commit(1);
        rig.daemon.next();
        rig.daemon.close();
        until(() -> worker.sessionError().contains("no answer from a daemon"));
        JsonNode waiting = worker.commit(2);

        rig.daemon.reopen();
        rig.daemon.next().prove();
        rig.daemon.next().prove();

        List<Returned> both = List.of(rig.miner.nextReturned(), rig.miner.nextReturned());
        assertThat(both).allMatch(result -> result.error().isNull());
        assertThat(both).map(Returned::call).containsExactlyInAnyOrder(running, waiting);
        until(() -> worker.sessionError().isEmpty());
    }

    @Test
    void aResultWhoseAnswerWasLostIsNotSentForEver() throws Exception {
        rig.miner.lostAnswers.set(1);
        JsonNode call = worker.commit(1);
        rig.daemon.next().prove();

        assertProof(call, "Filecoin.ReturnSealCommit2");
        until(() -> rig.calls().isEmpty());
    }

    @Test
    void callsBeyondTheSlotsGetIdsAndWait() throws Exception {
        List<Job> jobs = new ArrayList<>();
        for (int sector = 1; sector <= 4; sector++) {
            worker.commit(sector);
            jobs.add(rig.daemon.next());
        }
        assertThat(UUID.fromString(worker.commit(5).path("ID").asText())).isNotNull();
        worker.result("Session");
        assertThat(rig.daemon.hasJob()).isFalse();

        jobs.getLast().prove();
        assertThat(rig.daemon.next().request().getSectorNumber()).isEqualTo(5);
    }

    @Test
    void aCallThatCannotBeStoredWaitsForTheDisk() throws Exception {
        Path calls = blockTheDisk();
        FutureTask<JsonNode> call = new FutureTask<>(() -> worker.commit(1));
        Thread.startVirtualThread(call);

        until(() -> worker.sessionError().contains("cannot write to " + calls));
        assertThat(call).isNotDone();
        Files.delete(calls);

        rig.daemon.next().prove();
        assertProof(call.get(), "Filecoin.ReturnSealCommit2");
        assertThat(worker.sessionError()).isEmpty();
    }

    private Path blockTheDisk() throws IOException {
        Path calls = rig.state.resolve("calls");
        Files.delete(calls);
        return Files.createFile(calls);
    }

    private static boolean isClosedByPeer(Socket socket) throws IOException {
        socket.setSoTimeout(100);
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketTimeoutException _) {
            return false;
        }
    }

    private JsonNode commit(String... parameters) throws Exception {
        return worker.result("SealCommit2", parameters);
    }

    private JsonNode updateWith(int index, String parameter) throws Exception {
        String[] parameters = updateParameters(5);
        parameters[index] = parameter;
        return worker.result("ProveReplicaUpdate2", parameters);
    }

    private JsonNode beginHugeCommit(int proof) throws IOException {
        try (Socket socket = begin(640_000_000, proof)) {
            socket.shutdownOutput();
            String response = new String(socket.getInputStream().readAllBytes(), UTF_8);
            assertThat(response).startsWith("HTTP/1.1 200").containsIgnoringCase("Connection: close");
            return JSON.readTree(response.substring(response.indexOf('{'))).required("result");
        }
    }

    private Socket begin(long length, int proof) throws IOException {
        Socket socket = new Socket(worker.url().getHost(), worker.url().getPort());
        String start = "POST /rpc/v0 HTTP/1.1\r\nHost: worker\r\nAuthorization: Bearer " + worker.token()
                + "\r\nContent-Length: " + length + "\r\n\r\n"
                + "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"Filecoin.SealCommit2\",\"params\":["
                + sector(1000, 1, proof) + ",\"AAAA";
        socket.getOutputStream().write(start.getBytes(UTF_8));
        return socket;
    }

    private void assertProof(JsonNode call, String method) throws Exception {
        Returned result = rig.miner.nextReturned();
        assertThat(result.method()).isEqualTo(method);
        assertThat(result.call()).isEqualTo(call);
        assertThat(result.proof().binaryValue()).as("%s", result).isEqualTo(ScriptedDaemon.PROOF.toByteArray());
    }

    private void assertError(JsonNode call, String reason) throws InterruptedException {
        Returned result = rig.miner.nextReturned();
        assertThat(result.call()).isEqualTo(call);
        assertThat(result.error().path("Message").asText()).contains(reason);
    }
}
