package cuzk4j.bridges.lotus;

import static cuzk4j.bridges.task.TaskJson.nextKey;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import cuzk4j.bridges.rpc.RpcFault;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.bridges.task.TaskJson;
import java.io.IOException;
import java.io.InputStream;

/**
 * The small parts of a JSON-RPC request. Of a task call no more is read than its sector, so that nothing in the rest
 * can keep it from getting a call id.
 *
 * @param first the first parameter, or a missing node
 * @param count the parameters; of a task call, those that were read
 */
record RpcHead(JsonNode id, String method, JsonNode first, int count) {
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxTokenCount(10_000)
                    .maxNestingDepth(64)
                    .maxStringLength(4096)
                    .build())
            .build());

    static RpcHead read(InputStream body) throws IOException, RpcFault {
        try (JsonParser json = JSON.createParser(body)) {
            json.nextToken();
            TaskJson.expectObject(json, "the request");
            return read(json);
        } catch (JsonProcessingException e) {
            throw RpcFault.unreadable(TaskJson.describe(e));
        } catch (BadTaskException e) {
            throw RpcFault.unreadable(String.valueOf(e.getMessage()));
        }
    }

    /** The value at the parser's current token, which must be known to be small. */
    static JsonNode tree(JsonParser json) throws IOException {
        return JSON.readTree(json);
    }

    private static RpcHead read(JsonParser json) throws IOException {
        JsonNode id = NullNode.instance;
        String method = "";
        JsonNode first = MissingNode.getInstance();
        int count = 0;
        for (String key = nextKey(json); key != null; key = nextKey(json)) {
            if (key.equals("id")) {
                id = tree(json);
            } else if (key.equals("method")) {
                method = TaskJson.text(json, key);
            } else if (key.equals("params") && json.isExpectedStartArrayToken()) {
                for (count = 0; json.nextToken() != JsonToken.END_ARRAY; count++) {
                    if (count > 0) {
                        json.skipChildren();
                        continue;
                    }
                    first = tree(json);
                    if (!id.isNull() && LotusTask.calledBy(method).isPresent()) {
                        return new RpcHead(id, method, first, 1);
                    }
                }
            } else {
                json.skipChildren();
            }
        }
        return new RpcHead(id, method, first, count);
    }
}
