package cuzk4j.cli.steer;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import cuzk4j.cli.steer.FleetCommand.Answer;
import java.io.IOException;
import java.util.List;

/** The daemons' answers for scripts. */
final class AnswerJson {
    private static final ObjectMapper JSON = new ObjectMapper();

    private AnswerJson() {}

    /** With the fields that are zero or empty, so that a script finds every key. */
    static String of(Message message) throws IOException {
        return JsonFormat.printer()
                .preservingProtoFieldNames()
                .alwaysPrintFieldsWithNoPresence()
                .print(message);
    }

    /** A list, {@code hosts}. Each entry has its {@code host}, and then its {@code error} or the message's keys. */
    static ObjectNode byHost(List<? extends Answer<? extends Message>> answers) throws IOException {
        ObjectNode root = JSON.createObjectNode();
        ArrayNode hosts = root.putArray("hosts");
        for (Answer<? extends Message> answer : answers) {
            ObjectNode entry = hosts.addObject().put("host", answer.host().toString());
            if (answer.value().isPresent()) {
                entry.setAll(tree(answer.value().get()));
            } else {
                entry.put("error", answer.failure());
            }
        }
        return root;
    }

    static ObjectNode tree(Message message) throws IOException {
        return JSON.readValue(of(message), ObjectNode.class);
    }
}
