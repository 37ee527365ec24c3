package cuzk4j.bridges.lotus;

import static cuzk4j.bridges.lotus.StrictMiner.OPERATOR;
import static cuzk4j.bridges.lotus.StrictMiner.READER;
import static cuzk4j.bridges.lotus.WorkerCaller.JSON;
import static cuzk4j.bridges.rig.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import cuzk4j.bridges.rig.ScriptedDaemon.Job;
import cuzk4j.bridges.rig.SealedSectors;
import cuzk4j.bridges.rpc.RpcUrl;
import cuzk4j.engine.fake.FakeTime;
import cuzk4j.protocol.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The worker as the miner's scheduler and an operator see it. */
class LotusWorkerTest {
    private static final String CLOSED = new UUID(0, 0).toString();

    private static final String C2 = "seal/v0/commit/2";
    private static final String PR2 = "seal/v0/provereplicaupdate/2";

    @TempDir
    Path directory;

    private WorkerRig rig;

    @BeforeEach
    void start() throws IOException {
        rig = new WorkerRig(directory);
    }

    @AfterEach
    void stop() throws InterruptedException {
        rig.close();
    }

    @Test
    void eachTypeOfTaskHasSlotsOfItsOwn() throws Exception {
        var _ = rig.start(7);
        WorkerCaller worker = rig.miner.nextWorker();

        assertThat(worker.result("TaskTypes"))
                .hasToString("{\"seal/v0/commit/2\":{},\"seal/v0/provereplicaupdate/2\":{}}");
        assertThat(worker.result("Paths")).hasToString("[]");
        JsonNode info = worker.result("Info");
        assertThat(info.path("Hostname").asText()).isEqualTo("prover");
        assertThat(info.required("IgnoreResources").asBoolean()).isFalse();
        assertThat(info.at("/Resources/CPUs").intValue()).isEqualTo(7);
        assertThat(info.at("/Resources/MemPhysical").longValue()).isPositive();
        String cost = """
            {"MinMemory":%1$d,"MaxMemory":%1$d,"GPUUtilization":0,"MaxParallelism":%2$d,"MaxParallelismGPU":0,
             "BaseMinMemory":0,"MaxConcurrent":0}""";
        long seventh = info.at("/Resources/MemPhysical").longValue() / 7;
        for (int proof = 0; proof < 20; proof++) {
            JsonNode tables = info.at("/Resources/Resources");
            assertThat(tables.path(C2).path("" + proof)).isEqualTo(JSON.readTree(cost.formatted(0, 1)));
            assertThat(tables.path(PR2).path("" + proof)).isEqualTo(JSON.readTree(cost.formatted(seventh, 0)));
        }
    }

    @Test
    void aTypeIsOfferedOnlyWhileTheDaemonCanProveItAtTheMinersSize() throws Exception {
        rig.daemon.serve("porep-2k", "snap-32g");
        WorkerCaller worker = rig.registered();
        assertThat(types(worker)).containsExactly(C2);
        assertThat(worker.sessionError()).isEmpty();

        rig.daemon.serve("porep-2k", "snap-2k");
        until(() -> types(worker).equals(List.of(C2, PR2)));
        assertThat(worker.sessionError()).as("what makes the miner schedule").contains("offered again");
        assertThat(worker.sessionError()).isEmpty();

        rig.daemon.serve("porep-32g", "snap-32g");
        until(() -> types(worker).isEmpty());
        assertThat(worker.sessionError()).contains("cannot prove porep-2k: its file is missing");
    }

    @Test
    void aMinerThatCannotTellItsSectorSizeIsOfferedWhatAnySizeAllows() throws Exception {
        rig.miner.sectorSize = 0;
        rig.daemon.serve("snap-32g");
        assertThat(types(rig.registered())).containsExactly(PR2);
    }

    @Test
    void aTypeThatTheOperatorLeftOutCannotBeEnabled() throws Exception {
        rig.kinds = Set.of(LotusTask.COMMIT);
        WorkerCaller worker = rig.registered();
        worker.result("TaskEnable", "\"" + PR2 + "\"");
        assertThat(types(worker)).containsExactly(C2);

        rig.daemon.serve("snap-2k");
        until(() -> worker.sessionError().contains("cannot prove porep-2k"));
    }

    @Test
    void aStopGivesBackACallThatWaitsForTheDisk() throws Exception {
        LotusWorker stopped = rig.worker("127.0.0.1", 4, rig.miner.environment(OPERATOR));
        Future<?> running = rig.run(stopped);
        WorkerCaller worker = rig.miner.nextWorker();
        Files.delete(rig.state.resolve("calls"));
        Files.createFile(rig.state.resolve("calls"));
        FutureTask<JsonNode> held = new FutureTask<>(() -> worker.commit(1));
        Thread.startVirtualThread(held);
        until(() -> worker.sessionError().contains("cannot write"));
        stopped.stop();
        until(() -> worker.answer("Session").path("result").asText().equals(CLOSED));

        StrictMiner.Returned result = rig.miner.nextReturned();
        assertThat(result.call()).isEqualTo(held.get());
        assertThat(result.error().path("Message").asText()).contains("stopped before it could store this call");
        running.get();
    }

    @Test
    void aTakenPortHasItsRemedyAndAnotherAddressCanBeAnnounced() throws Exception {
        Address.Tcp listen;
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            listen = new Address.Tcp("127.0.0.1", taken.getLocalPort());
            assertThatThrownBy(rig.worker(listen, 4, rig.miner.environment(OPERATOR))::run)
                    .hasMessageContainingAll("already in use", "Lotus's own worker", "--listen");
        }
        rig.announce = Optional.of(RpcUrl.announced("localhost:" + listen.port()));
        var _ = rig.run(rig.worker(listen, 4, rig.miner.environment(OPERATOR)));
        assertThat(rig.miner.nextWorker().url()).hasHost("localhost");
    }

    @Test
    void everyMethodNeedsAdmin() throws Exception {
        WorkerCaller worker = rig.registered();
        for (String token : List.of("", "unknown", READER)) {
            for (String method : List.of("Version", "Session", "Shutdown", "Fetch")) {
                assertThat(worker.with(token).send(method).statusCode()).isEqualTo(401);
            }
            assertThat(worker.with(token)
                            .send("SealCommit2", WorkerCaller.sector(1, 1, 5), "\"\"")
                            .statusCode())
                    .isEqualTo(401);
        }
        assertThat(rig.calls()).isEmpty();
        assertThat(worker.with(OPERATOR).result("Session").asText()).isNotEqualTo(CLOSED);
    }

    @Test
    void aTokenIsRememberedUntilTheMinerRestarts() throws Exception {
        rig.miner.rights.putAll(Map.of("known", List.of("admin"), "new", List.of("admin")));
        WorkerCaller worker = rig.registered();
        until(() -> worker.with("known").send("Version").statusCode() == 200);
        rig.miner.kill();

        assertThat(worker.with("known").commit(1).has("ID")).isTrue();
        assertThat(worker.with("new").send("Version").statusCode()).isEqualTo(503);
        FutureTask<JsonNode> held = new FutureTask<>(() -> worker.with("new").commit(2));
        Thread.startVirtualThread(held);
        rig.miner.rights.remove("known");
        rig.miner.restart();

        assertThat(held.get().has("ID")).isTrue();
        assertThat(rig.miner.nextWorker().with("known").send("Version").statusCode())
                .isEqualTo(401);
    }

    @Test
    void wrongCallsGetLotussErrors() throws Exception {
        WorkerCaller worker = rig.registered();
        assertFault(worker.send("Fetch", "{}", "1", "\"sealing\"", "\"move\""), -32601, "Filecoin.Fetch");
        assertFault(worker.send("GenerateWindowPoSt"), -32601, "not found");
        assertFault(worker.send("Session", "1"), -32602, "wrong param count");
        assertFault(worker.send("SetEnabled", "\"no\""), -32602, "true or false");
        assertFault(worker.send("SealCommit2"), -32602, "names no sector");
        assertFault(worker.post("{\"id\":1,\"meth"), -32700, "cut short");
        assertFault(worker.post("[]"), -32700, "must be a JSON object");
        assertFault(worker.post(""), -32700, "must be a JSON object");
    }

    @Test
    void aDisabledWorkerFailsItsHeartbeatButTakesAndFinishesCalls() throws Exception {
        WorkerCaller worker = rig.registered();
        JsonNode session = worker.result("Session");
        worker.result("SetEnabled", "false");

        assertThat(worker.result("Enabled").asBoolean()).isFalse();
        assertThat(worker.sessionError()).contains("disabled");
        assertThat(worker.result("ProcessSession")).isEqualTo(session);
        worker.commit(1);
        FutureTask<JsonNode> quiet = new FutureTask<>(() -> worker.result("WaitQuiet"));
        Thread.startVirtualThread(quiet);
        Job job = rig.daemon.next();
        rig.miner.kill();
        job.prove();
        rig.time.sleep(OpenWork.FOLLOW_UP.multipliedBy(3));
        assertThat(quiet).as("quiet before the miner has the result").isNotDone();

        rig.miner.restart();
        assertThat(quiet.get().isNull()).isTrue();
        assertThat(rig.miner.hasReturned()).isTrue();
        assertThat(rig.miner.nextWorker().sessionError()).contains("disabled");
        worker.result("SetEnabled", "true");
        assertThat(worker.result("Session")).isEqualTo(session);
    }

    @Test
    void onlyOurTwoTaskTypesCanBeEnabled() throws Exception {
        WorkerCaller worker = rig.registered();
        worker.result("TaskDisable", "\"seal/v0/commit/2\"");
        worker.result("TaskEnable", "\"post/v0/windowproof\"");
        assertThat(worker.result("TaskTypes")).hasToString("{\"seal/v0/provereplicaupdate/2\":{}}");
        assertThat(worker.commit(1).has("ID")).isTrue();

        worker.result("TaskEnable", "\"seal/v0/commit/2\"");
        assertThat(worker.result("TaskTypes")).hasSize(2);
    }

    @Test
    void shutdownTellsTheMinerAndEndsTheWorker() throws Exception {
        rig.time = new FakeTime();
        Future<?> running = rig.start(4);
        WorkerCaller worker = rig.miner.nextWorker();
        worker.result("SetEnabled", "false");
        worker.result("StorageDetachAll");
        worker.result("Shutdown");

        assertThat(worker.result("Session").asText()).isEqualTo(CLOSED);
        rig.time.skipUntil(running::isDone);
        running.get();
        assertThatThrownBy(() -> worker.send("Session")).isInstanceOf(IOException.class);
    }

    @Test
    void aStopKeepsUnfinishedCallsForTheNextStart() throws Exception {
        LotusWorker first = rig.worker("127.0.0.1", 4, rig.miner.environment(OPERATOR));
        Future<?> running = rig.run(first);
        WorkerCaller worker = rig.miner.nextWorker();
        JsonNode call = worker.commit(1);
        rig.daemon.next();
        first.stop();
        until(() -> worker.result("Session").asText().equals(CLOSED));
        running.get();
        assertThat(rig.miner.hasReturned()).isFalse();

        rig.registered();
        rig.daemon.next().prove();
        assertThat(rig.miner.nextReturned().call()).isEqualTo(call);
    }

    @Test
    void itRegistersWhileTheDaemonIsAwayAndWaitsForAMinerThatIs() throws Exception {
        rig.daemon.close();
        rig.miner.kill();
        Path folder = Files.createDirectories(directory.resolve(".lotusminer"));
        var _ = rig.run(rig.worker("127.0.0.1", 4, Map.of("HOME", directory.toString())));
        until(() -> Files.exists(rig.state.resolve("calls")));
        Files.writeString(folder.resolve("token"), OPERATOR + "\r\n");
        Files.writeString(folder.resolve("api"), rig.miner.multiaddr());
        rig.miner.restart();

        WorkerCaller worker = rig.miner.nextWorker();
        until(() -> worker.sessionError().contains("no answer from a daemon"));
        rig.miner.kill();
        rig.miner.restart();
        assertThat(rig.miner.nextWorker()).isEqualTo(worker);
    }

    @Test
    void forAWildcardItAnnouncesTheAddressThatLeadsToTheMiner() throws Exception {
        var _ = rig.run(rig.worker("0.0.0.0", 4, rig.miner.environment(OPERATOR)));
        assertThat(rig.miner.nextWorker().url()).hasHost("127.0.0.1");
    }

    @Test
    void aWrongTokenOrProgramEndsTheStart() {
        assertEndsStart("mistyped.token", "does not take our token");
        assertEndsStart(READER, "lacks the right 'admin'");
        assertEndsStart(StrictMiner.CALLBACK, "need 'read'");
        rig.miner.apiVersion = 0x020300;
        assertEndsStart(OPERATOR, "API version 2.3.0, but we need lotus-miner's 1.5.0");
    }

    @Test
    void aDirectoryOfAnotherWorkerOrFormatIsLeftAlone() throws Exception {
        Files.createDirectories(rig.state.resolve("calls"));
        Path partial = Files.createFile(rig.state.resolve("calls/cuzk4j-1.partial"));
        Files.writeString(rig.state.resolve("format"), "2\n");
        assertEndsStart(OPERATOR, "does not say 1");
        assertThat(partial).exists();

        Files.writeString(rig.state.resolve("format"), "1\r\n");
        rig.registered();
        assertThat(partial).doesNotExist();
        assertEndsStart(OPERATOR, "another lotus-worker uses");
    }

    /** The names and contents are those of format 1, which later versions must go on reading. */
    @Test
    void storedCallsAreFinishedEvenIfTheyAreDamaged() throws Exception {
        String id = "-6f1e2d3c-0000-4000-8000-0123456789ab";
        Path calls = Files.createDirectories(rig.state.resolve("calls"));
        Files.writeString(rig.state.resolve("format"), "1\n");
        String update = WorkerCaller.body("ProveReplicaUpdate2", WorkerCaller.updateParameters(5));
        Files.writeString(calls.resolve("snap-1000-1" + id + ".json"), update);
        Files.writeString(calls.resolve("snap-1000-2" + id + ".json"), update.substring(0, 100));
        Files.writeString(calls.resolve("porep-1000-3" + id + ".json"), "");
        Files.writeString(calls.resolve("porep-1000-4" + id + ".refused"), "too long");
        Path foreign = Files.writeString(calls.resolve("notes.txt"), "mine");
        rig.registered();

        assertThat(List.of(rig.miner.nextReturned(), rig.miner.nextReturned(), rig.miner.nextReturned()))
                .map(result -> result.call().at("/Sector/Number") + " "
                        + result.error().path("Message").asText())
                .containsExactlyInAnyOrder(
                        "2 the JSON is cut short at byte 100" + StoredCall.UNCHECKED,
                        "3 the stored call must be a JSON object" + StoredCall.UNCHECKED,
                        "4 too long");
        Job job = rig.daemon.next();
        SealedSectors.assertCarriesSnap(job.request());
        job.prove();
        assertThat(rig.miner.nextReturned().call())
                .hasToString("{\"Sector\":{\"Miner\":1000,\"Number\":1},\"ID\":\"" + id.substring(1) + "\"}");
        until(() -> rig.calls().equals(List.of(foreign)));
    }

    private static List<String> types(WorkerCaller worker) throws IOException, InterruptedException {
        return worker.result("TaskTypes")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }

    private void assertEndsStart(String token, String reason) {
        assertThatThrownBy(rig.worker("127.0.0.1", 4, rig.miner.environment(token))::run)
                .isInstanceOf(LotusException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining(token);
    }

    private static void assertFault(HttpResponse<String> response, int code, String reason) throws IOException {
        JsonNode error = JSON.readTree(response.body()).path("error");
        assertThat(response.statusCode()).isEqualTo(500);
        assertThat(error.path("code").intValue()).isEqualTo(code);
        assertThat(error.path("message").asText()).contains(reason);
    }
}
