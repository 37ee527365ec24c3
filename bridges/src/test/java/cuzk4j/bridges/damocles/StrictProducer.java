package cuzk4j.bridges.damocles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.rig.Eventually;
import cuzk4j.bridges.rig.SealedSectors;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.engine.fake.FakeTime;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** damocles's side of the pipes. Where damocles would skip a line or wait for ever, this fails the test. */
final class StrictProducer implements AutoCloseable {
    /** Miner 1000. */
    static final String PROVER_ID = "[232,7" + ",0".repeat(30) + "]";

    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final ProcessorStage stage;
    private final DaemonLink daemon;
    private final OutputStream tasks;
    private final BlockingQueue<String> flushed = new LinkedBlockingQueue<>();
    private final FutureTask<Boolean> processor;

    StrictProducer(ProcessorStage stage, DaemonLink daemon) throws IOException, InterruptedException {
        this.stage = stage;
        this.daemon = daemon;
        Pipe input = Pipe.open();
        tasks = Channels.newOutputStream(input.sink());
        OutputStream out = new ByteArrayOutputStream() {
            @Override
            public synchronized void flush() {
                flushed.add(toString(UTF_8));
                reset();
            }
        };
        processor = new FutureTask<>(() -> {
            try (Pipe.SourceChannel source = input.source()) {
                ExternalProcessor.announce(stage, out);
                new ExternalProcessor(stage, daemon, out, new FakeTime(20)).run(Channels.newInputStream(source));
                return true;
            }
        });
        Thread.ofPlatform().daemon().start(processor);
        assertThat(Eventually.next(flushed))
                .isEqualTo(stage == ProcessorStage.C2 ? "c2 processor ready\n" : "snap_prove processor ready\n");
    }

    static String c2(long sector) throws IOException {
        return "{\"c1out\":%s,\"prover_id\":%s,\"sector_id\":%d,\"miner_id\":1000}"
                .formatted(new String(SealedSectors.phase1(SealedSectors.POREP), UTF_8), PROVER_ID, sector);
    }

    static String snapProve() {
        SubmitProofRequest snap = SealedSectors.SNAP;
        return ("{\"registered_proof\":\"StackedDrg2KiBV1\",\"vannilla_proofs\":[%s],"
                        + "\"comm_r_old\":%s,\"comm_r_new\":%s,\"comm_d_new\":%s}")
                .formatted(
                        numbers(snap.getVanillaProofs(0)),
                        numbers(snap.getCommROld()),
                        numbers(snap.getCommRNew()),
                        numbers(snap.getCommDNew()));
    }

    static String numbers(ByteString bytes) {
        return IntStream.range(0, bytes.size())
                .mapToObj(index -> String.valueOf(Byte.toUnsignedInt(bytes.byteAt(index))))
                .collect(Collectors.joining(",", "[", "]"));
    }

    void send(String id, String task) throws IOException {
        write("{\"id\":" + id + ",\"task\":" + task + "}\n");
    }

    void write(String text) throws IOException {
        tasks.write(text.getBytes(UTF_8));
    }

    byte[] proof(String id) throws IOException, InterruptedException {
        JsonNode answer = answer(id);
        assertThat(answer.path("err_msg").isNull()).as("%s", answer).isTrue();
        JsonNode numbers = stage == ProcessorStage.C2 ? answer.at("/output/proof") : answer.path("output");
        assertThat(numbers.isArray()).as("%s", answer).isTrue();
        ByteArrayOutputStream proof = new ByteArrayOutputStream();
        for (JsonNode number : numbers) {
            assertThat(number.isInt() && number.intValue() >= 0 && number.intValue() < 256)
                    .isTrue();
            proof.write(number.intValue());
        }
        return proof.toByteArray();
    }

    String error(String id) throws IOException, InterruptedException {
        JsonNode answer = answer(id);
        assertThat(answer.path("output").isNull() && answer.path("err_msg").isTextual())
                .as("%s", answer)
                .isTrue();
        return answer.path("err_msg").asText();
    }

    /** Waits until the processor has returned. */
    void endInput() throws IOException, InterruptedException, ExecutionException {
        tasks.close();
        assertThat(processor.get()).isTrue();
    }

    @Override
    public void close() throws IOException, InterruptedException, ExecutionException {
        endInput();
        daemon.close();
        assertThat(flushed).as("answers that nobody expected").isEmpty();
    }

    private JsonNode answer(String id) throws IOException, InterruptedException {
        String line = Eventually.next(flushed);
        assertThat(line).endsWith("\n").containsOnlyOnce("\n");
        JsonNode answer = JSON.readTree(line);
        assertThat(answer.fieldNames()).toIterable().containsExactlyInAnyOrder("id", "err_msg", "output");
        assertThat(answer.path("id")).as(line).hasToString(id);
        return answer;
    }
}
