package cuzk4j.checks.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;

/** What a user's program can rely on, a line for each fact. A later release may add facts, and may drop none. */
final class Facts {
    static final ObjectMapper JSON = new ObjectMapper();

    private final SortedSet<String> lines = new TreeSet<>();

    SortedSet<String> lines() {
        return lines;
    }

    void add(String line) {
        lines.add(line);
    }

    void addDigest(String subject, byte[] content) {
        add(subject + " has SHA-256 " + Hashing.sha256().hashBytes(content));
    }

    /** Every key of a JSON text, with the type of its value. */
    void addKeys(String subject, String json) throws IOException {
        addKeys(subject + " ", JSON.readTree(json));
    }

    /** A null promises only that the key is there, and so does any other value. */
    private void addKeys(String path, JsonNode node) {
        if (node.isValueNode()) {
            add(path);
            if (!node.isNull()) {
                add(path + " is a " + node.getNodeType().name().toLowerCase(Locale.ROOT));
            }
        } else if (node.isArray()) {
            add(path + "[]");
            node.forEach(element -> addKeys(path + "[]", element));
        } else {
            node.forEachEntry((key, value) -> addKeys(path + "." + key, value));
        }
    }
}
