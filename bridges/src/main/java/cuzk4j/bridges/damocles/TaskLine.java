package cuzk4j.bridges.damocles;

import static cuzk4j.bridges.task.TaskJson.expect;
import static cuzk4j.bridges.task.TaskJson.expectObject;
import static cuzk4j.bridges.task.TaskJson.nextKey;
import static cuzk4j.bridges.task.TaskJson.required;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.ByteString;
import cuzk.v1.ProofKind;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.PooledBytes;
import cuzk4j.bridges.task.SealCommits;
import cuzk4j.bridges.task.TaskJson;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** Turns a line, {@code {"id":1,"task":{…}}}, into the daemon's request. Keys may come in any order. */
final class TaskLine {
    /** In the order of their numbers. */
    private static final List<String> UPDATE_PROOFS = Stream.of("2KiB", "8MiB", "512MiB", "32GiB", "64GiB")
            .map(size -> "StackedDrg" + size + "V1")
            .toList();

    /** The two n's are damocles's. */
    private static final String PARTITIONS = "vannilla_proofs";

    private final ByteString line;
    private final JsonParser json;

    private TaskLine(ByteString line, JsonParser json) {
        this.line = line;
        this.json = json;
    }

    /** Reads no further than the id, so that a line which goes wrong later can still be answered. */
    static long id(InputStream line) throws IOException {
        try (JsonParser json = TaskJson.open(line)) {
            expectObject(json, "the line");
            for (String key = nextKey(json); key != null; key = nextKey(json)) {
                if (key.equals("id")) {
                    return TaskJson.unsigned(json, key);
                }
                json.skipChildren();
            }
            throw new BadTaskException("id is missing");
        }
    }

    /** The request shares nothing with the line. Its bulk is in {@code memory}. */
    static SubmitProofRequest request(ProcessorStage stage, long id, ByteString line, PooledBytes memory)
            throws IOException {
        try (JsonParser json = TaskJson.open(line.newInput())) {
            TaskLine reader = new TaskLine(line, json);
            SubmitProofRequest request = null;
            for (String key = nextKey(json); key != null; key = nextKey(json)) {
                if (key.equals("task")) {
                    expectObject(json, key);
                    request = stage == ProcessorStage.C2 ? reader.c2(memory) : reader.snapProve(id, memory);
                } else {
                    json.skipChildren();
                }
            }
            if (json.nextToken() != null) {
                throw new BadTaskException("the line goes on after its JSON object");
            }
            return required(request, "task");
        }
    }

    /** As damocles's own processor does, this goes by {@code prover_id}, and not by {@code miner_id}. */
    private SubmitProofRequest c2(PooledBytes memory) throws IOException {
        ByteString phase1 = null;
        Long miner = null;
        Long sector = null;
        for (String key = nextKey(json); key != null; key = nextKey(json)) {
            switch (key) {
                case "c1out" -> phase1 = phase1();
                case "prover_id" -> miner = miner(digest(key));
                case "sector_id" -> sector = TaskJson.unsigned(json, key);
                case PARTITIONS -> throw otherStage(ProcessorStage.SNAP_PROVE);
                default -> json.skipChildren();
            }
        }
        SubmitProofRequest.Builder request = SubmitProofRequest.newBuilder()
                .setProofKind(ProofKind.POREP_SEAL_COMMIT)
                .setVanillaProof(SealCommits.wrap(required(phase1, "c1out").newInput()::transferTo, memory))
                .setMinerId(required(miner, "prover_id"))
                .setSectorNumber(required(sector, "sector_id"));
        return request.setRequestId("damocles-porep-" + Long.toUnsignedString(request.getMinerId()) + "-"
                        + Long.toUnsignedString(request.getSectorNumber()))
                .build();
    }

    /** The text of {@code c1out}, which the daemon reads. */
    private ByteString phase1() throws IOException {
        expectObject(json, "c1out");
        int start = offset();
        for (String key = nextKey(json); key != null; key = nextKey(json)) {
            if (key.equals("registered_proof") && json.getText().contains("NonInteractive")) {
                throw SealCommits.nonInteractive(json.getText());
            }
            json.skipChildren();
        }
        return line.substring(start, offset() + 1);
    }

    private int offset() {
        long offset = json.currentTokenLocation().getByteOffset();
        if (offset < 0) {
            throw new BadTaskException("the line is not UTF-8");
        }
        return (int) offset;
    }

    private SubmitProofRequest snapProve(long id, PooledBytes memory) throws IOException {
        Integer proof = null;
        List<ByteString> partitions = null;
        ByteString commROld = null;
        ByteString commRNew = null;
        ByteString commDNew = null;
        for (String key = nextKey(json); key != null; key = nextKey(json)) {
            switch (key) {
                case "registered_proof" -> proof = updateProof(TaskJson.text(json, key));
                case PARTITIONS -> partitions = TaskJson.partitions(json, key, name -> bytes(name, memory));
                case "comm_r_old" -> commROld = digest(key);
                case "comm_r_new" -> commRNew = digest(key);
                case "comm_d_new" -> commDNew = digest(key);
                case "c1out" -> throw otherStage(ProcessorStage.C2);
                default -> json.skipChildren();
            }
        }
        // The task names no sector, and every processor counts its ids from 1.
        return SubmitProofRequest.newBuilder()
                .setRequestId("damocles-snap-" + ProcessHandle.current().pid() + "-" + Long.toUnsignedString(id))
                .setProofKind(ProofKind.SNAP_DEALS_UPDATE)
                .setRegisteredProof(required(proof, "registered_proof"))
                .addAllVanillaProofs(required(partitions, PARTITIONS))
                .setCommROld(required(commROld, "comm_r_old"))
                .setCommRNew(required(commRNew, "comm_r_new"))
                .setCommDNew(required(commDNew, "comm_d_new"))
                .build();
    }

    private static int updateProof(String name) {
        if (!UPDATE_PROOFS.contains(name)) {
            throw new BadTaskException(
                    "registered_proof '" + name + "' is none of " + String.join(", ", UPDATE_PROOFS));
        }
        return UPDATE_PROOFS.indexOf(name);
    }

    private ByteString digest(String name) throws IOException {
        try (PooledBytes memory = new PooledBytes()) {
            ByteString digest = bytes(name, memory);
            if (digest.size() != 32) {
                throw new BadTaskException(name + " must have 32 bytes, but has " + digest.size());
            }
            return ByteString.copyFrom(digest.toByteArray());
        }
    }

    private ByteString bytes(String name, PooledBytes memory) throws IOException {
        String form = "a list of numbers from 0 to 255";
        expect(json, JsonToken.START_ARRAY, name, form);
        int start = memory.size();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            expect(json, JsonToken.VALUE_NUMBER_INT, name, form);
            if (json.getNumberType() != JsonParser.NumberType.INT || json.getIntValue() >>> Byte.SIZE != 0) {
                throw new BadTaskException(name + " must be " + form + ", but holds " + json.getText());
            }
            memory.append(json.getIntValue());
        }
        return memory.view().substring(start);
    }

    /** A prover id is the miner's number in LEB128, filled with zeros. */
    private static long miner(ByteString proverId) {
        long miner = 0;
        for (int index = 0; index < 10; index++) {
            byte next = proverId.byteAt(index);
            miner |= (next & 0x7fL) << (7 * index);
            if (next >= 0) {
                boolean fits = index < 9 || next <= 1;
                if (fits && proverId.substring(index + 1).equals(ByteString.copyFrom(new byte[31 - index]))) {
                    return miner;
                }
                break;
            }
        }
        throw new BadTaskException("prover_id is not a miner's number in LEB128, filled with zeros");
    }

    private static BadTaskException otherStage(ProcessorStage stage) {
        return new BadTaskException(
                "this is a " + stage + " task: the args of [[processors." + stage + "]] must name " + stage);
    }
}
