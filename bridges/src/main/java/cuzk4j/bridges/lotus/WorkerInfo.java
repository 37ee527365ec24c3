package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * The resources that make the miner send exactly so many tasks of each type at once. A C2 costs one of that many CPUs,
 * and a PR2 that share of the memory. So tasks of one type that have to wait never keep the other type out.
 */
final class WorkerInfo {
    /** It stands for nothing real. Only the miner's scheduler reads it. */
    private static final long MEMORY_BYTES = 128L << 30;

    private WorkerInfo() {}

    /** A proof number without an entry would cost Lotus's default, a whole GPU and more memory than this names. */
    static ObjectNode of(String name, int tasks) {
        ObjectNode info =
                JsonNodeFactory.instance.objectNode().put("Hostname", name).put("IgnoreResources", false);
        ObjectNode resources = info.putObject("Resources")
                .put("MemPhysical", MEMORY_BYTES)
                .put("MemUsed", 0)
                .put("MemSwap", 0)
                .put("MemSwapUsed", 0)
                .put("CPUs", tasks);
        resources.putArray("GPUs");
        ObjectNode tables = resources.putObject("Resources");
        for (LotusTask task : LotusTask.values()) {
            ObjectNode cost = switch (task) {
                case COMMIT -> cost(1, 0);
                case UPDATE -> cost(0, MEMORY_BYTES / tasks);
            };
            ObjectNode table = tables.putObject(task.type);
            for (int proof = 0; proof < CallInput.SEAL_PROOFS; proof++) {
                table.set(String.valueOf(proof), cost);
            }
        }
        return info;
    }

    private static ObjectNode cost(int cpus, long memoryBytes) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("MinMemory", memoryBytes)
                .put("MaxMemory", memoryBytes)
                .put("GPUUtilization", 0)
                .put("MaxParallelism", cpus)
                .put("MaxParallelismGPU", 0)
                .put("BaseMinMemory", 0)
                .put("MaxConcurrent", 0);
    }
}
