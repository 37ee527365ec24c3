package cuzk4j.bridges.lotus;

import static cuzk4j.bridges.task.TaskJson.nextKey;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.PooledBytes;
import cuzk4j.bridges.task.SealCommits;
import cuzk4j.bridges.task.TaskJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Turns the parameters of a task call into the daemon's request. */
final class CallInput {
    /** Lotus numbers its seal proofs in four families, each with the five sector sizes. */
    static final int SEAL_PROOFS = 20;

    private static final int SIZES = 5;
    private static final int FIRST_NON_INTERACTIVE = 15;

    private final JsonParser json;
    private final LotusTask task;

    private CallInput(JsonParser json, LotusTask task) {
        this.json = json;
        this.task = task;
    }

    /**
     * Checks the first parameter, Lotus's {@code SectorRef}, and returns its seal proof. A sector that was sealed
     * non-interactively can be updated like any other.
     */
    static int sealProof(LotusTask task, JsonNode sectorRef) throws IOException {
        unsigned(sectorRef.path("ID").path("Miner"), "the sector's ID.Miner");
        unsigned(sectorRef.path("ID").path("Number"), "the sector's ID.Number");
        long proof = unsigned(sectorRef.path("ProofType"), "the sector's ProofType");
        if (proof < 0 || proof >= SEAL_PROOFS) {
            throw new BadTaskException("ProofType %s is not a seal proof that we know, which are 0 to %d"
                    .formatted(Long.toUnsignedString(proof), SEAL_PROOFS - 1));
        }
        if (task == LotusTask.COMMIT && proof >= FIRST_NON_INTERACTIVE) {
            throw SealCommits.nonInteractive("ProofType " + proof);
        }
        return (int) proof;
    }

    /**
     * Reads a whole JSON-RPC request. The bulk of the result is in {@code memory}.
     *
     * @throws IOException only if the stream fails
     */
    static SubmitProofRequest request(LotusTask task, InputStream body, PooledBytes memory) throws IOException {
        try (JsonParser json = TaskJson.open(body)) {
            TaskJson.expectObject(json, "the stored call");
            for (String key = nextKey(json); key != null; key = nextKey(json)) {
                if (key.equals("params")) {
                    return new CallInput(json, task).parameters(memory);
                }
                json.skipChildren();
            }
            throw new BadTaskException("params is missing");
        } catch (JsonProcessingException e) {
            throw new BadTaskException(TaskJson.describe(e), e);
        }
    }

    private SubmitProofRequest parameters(PooledBytes memory) throws IOException {
        next("the sector");
        JsonNode sectorRef = RpcHead.tree(json);
        int proof = sealProof(task, sectorRef);
        LotusCall call = LotusCall.begin(task, sectorRef);
        SubmitProofRequest.Builder request = SubmitProofRequest.newBuilder()
                .setRequestId(call.requestId())
                .setProofKind(task.proofKind)
                .setMinerId(call.miner())
                .setSectorNumber(call.sector());
        switch (task) {
            case COMMIT -> {
                String name = next("the C1 output");
                request.setRegisteredProof(proof).setVanillaProof(SealCommits.wrap(out -> decode(name, out), memory));
            }
            // Lotus sends the number of the seal proof, and the daemon takes that of the update proof.
            case UPDATE ->
                request.setRegisteredProof(proof % SIZES)
                        .setCommROld(commitment(next("sectorKey"), CommitmentCid.SEALED))
                        .setCommRNew(commitment(next("newSealed"), CommitmentCid.SEALED))
                        .setCommDNew(commitment(next("newUnsealed"), CommitmentCid.UNSEALED))
                        .addAllVanillaProofs(
                                TaskJson.partitions(json, next("vanillaProofs"), name -> bytes(name, memory)));
        }
        if (json.nextToken() != JsonToken.END_ARRAY) {
            throw new BadTaskException(task.method + " has too many parameters");
        }
        return request.build();
    }

    /** Moves to the next parameter, and returns the name that was given. */
    private String next(String name) throws IOException {
        if (json.nextToken() == JsonToken.END_ARRAY) {
            throw new BadTaskException(task.method + " lacks a parameter: " + name);
        }
        return name;
    }

    private ByteString commitment(String name, CommitmentCid kind) throws IOException {
        TaskJson.expect(json, JsonToken.START_OBJECT, name, "a CID, written as {\"/\":\"bag…\"}");
        String text = "";
        for (String key = nextKey(json); key != null; key = nextKey(json)) {
            text = key.equals("/") ? TaskJson.text(json, name) : text;
            json.skipChildren();
        }
        String fault = "%s is not the CID of %s sector data: '%s'".formatted(name, kind, text);
        return kind.digest(text).orElseThrow(() -> new BadTaskException(fault));
    }

    private ByteString bytes(String name, PooledBytes memory) throws IOException {
        int start = memory.size();
        decode(name, memory.output());
        return memory.view().substring(start);
    }

    private void decode(String name, OutputStream out) throws IOException {
        TaskJson.expect(json, JsonToken.VALUE_STRING, name, "a string in base64");
        try {
            json.readBinaryValue(out);
        } catch (IllegalArgumentException | JsonProcessingException e) {
            String reason = e instanceof JsonProcessingException fault ? TaskJson.describe(fault) : e.getMessage();
            throw new BadTaskException(name + " is not standard base64: " + reason, e);
        }
    }

    private static long unsigned(JsonNode value, String name) throws IOException {
        try (JsonParser json = value.traverse()) {
            json.nextToken();
            return TaskJson.unsigned(json, name);
        }
    }
}
