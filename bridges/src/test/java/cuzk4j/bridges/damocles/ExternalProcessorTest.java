package cuzk4j.bridges.damocles;

import static cuzk4j.bridges.damocles.ProcessorStage.C2;
import static cuzk4j.bridges.damocles.ProcessorStage.SNAP_PROVE;
import static cuzk4j.bridges.damocles.StrictProducer.PROVER_ID;
import static cuzk4j.bridges.damocles.StrictProducer.c2;
import static cuzk4j.bridges.damocles.StrictProducer.snapProve;
import static cuzk4j.bridges.rig.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.bridges.rig.FakeCardDaemon;
import cuzk4j.bridges.rig.FakeCardDaemon.Card;
import cuzk4j.bridges.rig.JavaProcess;
import cuzk4j.bridges.rig.ScriptedDaemon;
import cuzk4j.bridges.rig.ScriptedDaemon.Job;
import cuzk4j.bridges.rig.SealedSectors;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.client.DaemonClient;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.protocol.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExternalProcessorTest {
    private static final byte[] PROOF = ScriptedDaemon.PROOF.toByteArray();
    private static final String LARGEST_ID = "18446744073709551615";

    private final ScriptedDaemon daemon = new ScriptedDaemon();

    ExternalProcessorTest() throws IOException {}

    @AfterEach
    void stop() throws InterruptedException {
        daemon.close();
    }

    @Test
    void tasksOverlapAndAreAnsweredAsTheyEnd() throws Exception {
        try (StrictProducer producer = new StrictProducer(C2, daemon.link())) {
            List<Job> jobs = new ArrayList<>();
            for (int sector = 0; sector < 20; sector++) {
                producer.send("" + sector, c2(sector));
                jobs.add(daemon.next());
            }
            for (Job job : jobs.reversed()) {
                SealedSectors.assertCarriesPorep(job.request());
                assertThat(job.request().getMinerId()).isEqualTo(1000);
                job.prove();
                assertThat(producer.proof("" + job.request().getSectorNumber())).isEqualTo(PROOF);
            }
        }
    }

    @Test
    void nothingThatIsThrownLosesATask() throws Exception {
        DaemonLink broken = new DaemonLink(Address.parse(daemon.address()), _ -> {
            throw new NoClassDefFoundError("a jar was replaced");
        });
        try (StrictProducer producer = new StrictProducer(C2, broken)) {
            producer.send("1", c2(1));
            assertThat(producer.error("1")).contains("a jar was replaced");
        }
    }

    @Test
    void snapProveGetsABareProof() throws Exception {
        try (StrictProducer producer = new StrictProducer(SNAP_PROVE, daemon.link())) {
            producer.send(LARGEST_ID, snapProve());
            Job job = daemon.next();
            SealedSectors.assertCarriesSnap(job.request());
            job.prove();
            assertThat(producer.proof(LARGEST_ID)).isEqualTo(PROOF);

            producer.send("2", snapProve().replace("2KiB", "32GiB"));
            job = daemon.next();
            assertThat(job.request().getRegisteredProof()).isEqualTo(3);
            job.prove();
            assertThat(producer.proof("2")).isEqualTo(PROOF);
        }
    }

    @Test
    void aLineMayBeWrittenInAnyWayThatJsonAllows() throws Exception {
        try (StrictProducer producer = new StrictProducer(C2, daemon.link())) {
            producer.write("\ufeff { \"note\": [\"é}\"], \"task\" : " + c2(1) + " , \"id\" : 7 }\r\n");
            Job job = daemon.next();
            SealedSectors.assertCarriesPorep(job.request());
            job.prove();
            assertThat(producer.proof("7")).isEqualTo(PROOF);
        }
    }

    @Test
    void theMinerIsTheOneInTheProverId() throws Exception {
        try (StrictProducer producer = new StrictProducer(C2, daemon.link())) {
            producer.send("1", c2(1).replace(PROVER_ID, "[" + "255,".repeat(9) + "1" + ",0".repeat(22) + "]"));
            Job job = daemon.next();
            assertThat(Long.toUnsignedString(job.request().getMinerId())).isEqualTo(LARGEST_ID);
            job.prove();
            assertThat(producer.proof("1")).isEqualTo(PROOF);
        }
    }

    @Test
    void onlyAFaultOfTheInputIsAnError() throws Exception {
        try (StrictProducer producer = new StrictProducer(SNAP_PROVE, daemon.link())) {
            daemon.close();
            producer.send("1", snapProve());
            daemon.reopen();
            daemon.next().fail(Cause.CARD, "the card is at fault");
            daemon.next().fail(Cause.OVERLOADED, "the queue is full");
            daemon.next().fail(Cause.INPUT, "a broken\nMerkle path");
            assertThat(producer.error("1")).contains("a broken\nMerkle path");
        }
    }

    @Test
    void aBadC2IsAnsweredWithItsCauseWhileTheDaemonIsAway() throws Exception {
        daemon.close();
        try (StrictProducer producer = new StrictProducer(C2, daemon.link())) {
            assertRefused(producer, "null", "task must be a JSON object");
            assertRefused(producer, "{}", "c1out is missing");
            assertRefused(producer, "{\"c1out\":\"e30=\"}", "c1out must be a JSON object");
            assertRefused(producer, c2(1).replace("sector_id", "sector"), "sector_id is missing");
            assertRefused(producer, c2(-1), "sector_id must be a whole number");
            assertRefused(producer, c2(1).replace(PROVER_ID, "[232,7]"), "prover_id must have 32 bytes, but has 2");
            assertRefused(producer, c2(1).replace(PROVER_ID, "[1" + ",1".repeat(31) + "]"), "not a miner's number");
            assertRefused(producer, c2(1).replace(PROVER_ID, "[255" + ",255".repeat(31) + "]"), "not a miner's number");
            assertRefused(producer, c2(1).replace("V1_1", "V1_2_Feat_NonInteractivePoRep"), "non-interactive PoRep");
            assertRefused(producer, snapProve(), "this is a snap_prove task");
            assertRefused(producer, "{\"c1out\":{\"a\":" + "[".repeat(10_000), "nesting depth");
            assertRefused(producer, "{\"c1out\":{\"a\":oops}}", "malformed JSON at byte");
            assertRefused(producer, c2(1) + "}{", "goes on after its JSON object");
            producer.write("{\"id\":3,\"task\":" + c2(1).substring(0, 5000) + "\n");
            assertThat(producer.error("3")).contains("the JSON is cut short");
            producer.write("{\"id\":4}\n");
            assertThat(producer.error("4")).contains("task is missing");
        }
    }

    @Test
    void aBadSnapProveIsAnsweredWithItsCause() throws Exception {
        try (StrictProducer producer = new StrictProducer(SNAP_PROVE, daemon.link())) {
            assertRefused(producer, snapProve().replace("vannilla", "vanilla"), "vannilla_proofs is missing");
            assertRefused(producer, snapProve().replace("2KiBV1", "2KiBV1_1"), "'StackedDrg2KiBV1_1' is none of");
            assertRefused(
                    producer, snapProve().replace("[[", "[[256,"), "vannilla_proofs[0] must be a list of numbers");
            assertRefused(producer, snapProve().replace("[[", "[[-1,"), "but holds -1");
            assertRefused(producer, snapProve().replace("[[", "[[99999999999,"), "but holds 99999999999");
            assertRefused(producer, snapProve().replace("[[", "[\"AA==\",["), "vannilla_proofs[0] must be a list");
            assertRefused(producer, snapProve().replace("[[", "[" + "[],".repeat(5000) + "["), "1024 partitions");
            assertRefused(producer, snapProve().replace("_old\":[", "_old\":[0,"), "comm_r_old must have 32 bytes");
            assertRefused(producer, c2(1), "this is a c2 task");
        }
    }

    @Test
    void aLineWithNoReadableIdIsSkipped() throws Exception {
        try (StrictProducer producer = new StrictProducer(C2, daemon.link())) {
            producer.write("\n\r\nhello\n[1]\n{\"task\":{}}\n{\"id\":-1}\n{\"id\":\"1\"}\n{\"id\":1.5}\n\0\0\0{\n");
            assertRefused(producer, "{}", "c1out is missing");
        }
    }

    @Test
    @Tag("slow")
    void anOverlongLineIsAnsweredBeforeItsEnd() throws Exception {
        String bulk = "\"bulk\":\"" + "x".repeat(ExternalProcessor.MAX_LINE_BYTES + (1 << 20));
        try (StrictProducer producer = new StrictProducer(C2, daemon.link())) {
            producer.write("{\"id\":1,\"task\":{\"c1out\":{\"registered_proof\":"
                    + "\"StackedDrg32GiBV1_2_Feat_NonInteractivePoRep\"," + bulk);
            assertThat(producer.error("1")).contains("non-interactive PoRep", "limit of 96 MiB");
            producer.write("\"}}}\n{\"task\":{" + bulk + "\"},\"id\":2}\n");
            assertThat(producer.error("2")).isEqualTo("the line is past the limit of 96 MiB");
            assertRefused(producer, "{}", "c1out is missing");
        }
    }

    @Test
    void theEndOfTheInputEndsItEvenWithTasksOpen() throws Exception {
        daemon.close();
        try (StrictProducer producer = new StrictProducer(C2, daemon.link())) {
            producer.write("{\"id\":1,\"task\":" + c2(1) + "}");
            producer.endInput();
            assertThat(producer.error("1")).contains("input ended");
        }
    }

    @Test
    @Tag("slow")
    void aTaskOutlivesAKillOfTheRealDaemon(@TempDir Path directory) throws Exception {
        String address = FakeCardDaemon.address(directory);
        DaemonLink link = new DaemonLink(Address.parse(address), _ -> DaemonClient.connect(address));
        try (StrictProducer producer = new StrictProducer(SNAP_PROVE, link)) {
            producer.send("1", snapProve());
            try (JavaProcess stuck = FakeCardDaemon.start(directory, Card.STUCK)) {
                stuck.awaitLog("cuzk-daemon ready");
                try (DaemonClient client = DaemonClient.connect(address)) {
                    until(() -> client.jobs().getUnfinishedCount() == 1);
                }
            }
            try (JavaProcess _ = FakeCardDaemon.start(directory, Card.SOUND)) {
                SealedSectors.assertProves(producer.proof("1"), SealedSectors.SNAP, directory);
                assertRefused(producer, snapProve().replace("[[", "[[1],["), "vanilla_proofs");
            }
        }
    }

    private static void assertRefused(StrictProducer producer, String task, String reason) throws Exception {
        producer.send("9", task);
        assertThat(producer.error("9")).contains(reason);
    }
}
