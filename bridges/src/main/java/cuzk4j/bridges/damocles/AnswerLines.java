package cuzk4j.bridges.damocles;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.UnsignedLong;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.OutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes answers, each whole and at once, from any thread. */
final class AnswerLines {
    private static final Logger LOG = LoggerFactory.getLogger(AnswerLines.class);
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final ProcessorStage stage;
    private final OutputStream out;

    AnswerLines(ProcessorStage stage, OutputStream out) {
        this.stage = stage;
        this.out = out;
    }

    void proof(long id, ByteString proof) {
        ArrayNode bytes = JSON.arrayNode();
        proof.forEach(value -> bytes.add(Byte.toUnsignedInt(value)));
        ObjectNode answer = answer(id).putNull("err_msg");
        switch (stage) {
            case C2 -> answer.putObject("output").set("proof", bytes);
            case SNAP_PROVE -> answer.set("output", bytes);
        }
        write(answer);
    }

    void error(long id, String reason) {
        LOG.error("task {} failed: {}", Long.toUnsignedString(id), reason);
        write(answer(id).put("err_msg", reason).putNull("output"));
    }

    private static ObjectNode answer(long id) {
        return JSON.objectNode().put("id", UnsignedLong.fromLongBits(id).bigIntegerValue());
    }

    private synchronized void write(ObjectNode answer) {
        try {
            out.write((answer + "\n").getBytes(UTF_8));
            out.flush();
        } catch (IOException e) {
            LOG.warn("the answer to task {} is lost, because nobody reads it: {}", answer.get("id"), e.getMessage());
        }
    }
}
