package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.UnsignedLong;
import java.util.UUID;

/** A task that the miner waits for, under the id that we gave it. Both numbers are unsigned. */
record LotusCall(LotusTask task, long miner, long sector, UUID id) {
    /** A call whose sector cannot be read gets zeros, and its fault is returned later like any other. */
    static LotusCall begin(LotusTask task, JsonNode sectorRef) {
        JsonNode sector = sectorRef.path("ID");
        return new LotusCall(
                task, sector.path("Miner").longValue(), sector.path("Number").longValue(), UUID.randomUUID());
    }

    /** Lotus's {@code CallID}. */
    ObjectNode toJson() {
        ObjectNode call = JsonNodeFactory.instance.objectNode();
        call.putObject("Sector")
                .put("Miner", UnsignedLong.fromLongBits(miner).bigIntegerValue())
                .put("Number", UnsignedLong.fromLongBits(sector).bigIntegerValue());
        return call.put("ID", id.toString());
    }

    /** Such as {@code porep-1000-7}. */
    String name() {
        return task.kind + "-" + Long.toUnsignedString(miner) + "-" + Long.toUnsignedString(sector);
    }

    /** The name in the daemon's list of jobs, and in both logs. */
    String requestId() {
        return "lotus-" + name();
    }
}
