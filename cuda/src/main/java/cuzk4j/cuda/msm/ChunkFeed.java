package cuzk4j.cuda.msm;

import static java.util.Objects.requireNonNull;

import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.bases.Transfer;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Scalars.Chunk;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.backend.TaskStage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Puts each chunk of an MSM's bases before it, decoded. Chunks that are not resident take two staging buffers in turn, so
 * that one arrives while the last is worked on.
 */
final class ChunkFeed {
    private final GroupKernels kernels;
    private final Bases bases;
    private final List<Chunk> streamed;
    private final Region staging;
    private final Region firstBad;
    private final Deque<Transfer> underWay = new ArrayDeque<>();

    // While the script is written: how many streamed chunks it has asked for, and how many it has taken.
    private int requested;
    private int taken;

    ChunkFeed(GroupKernels kernels, Bases bases, List<Chunk> chunks, Region staging, Region firstBad) {
        this.kernels = kernels;
        this.bases = bases;
        this.staging = staging;
        this.firstBad = firstBad;
        streamed = chunks.stream().filter(this::isStreamed).toList();
    }

    /** Sends for chunks until both buffers are spoken for. From this step on, nothing else may use them. */
    void request(Script script, TaskStage stage) {
        if (requested == 0) {
            script.atEnd(() -> underWay.forEach(Transfer::close));
        }
        for (; requested < Math.min(taken + 2, streamed.size()); requested++) {
            Chunk chunk = streamed.get(requested);
            Region to = buffer(requested);
            script.addBrief(stage, () -> underWay.add(bases.fetch(chunk.first(), chunk.count(), to)));
        }
    }

    /** Where a chunk is after these steps, and until the next is taken. */
    Region take(Script script, TaskStage stage, Chunk chunk) {
        request(script, stage);
        if (!isStreamed(chunk)) {
            return bases.resident(chunk.first(), chunk.count());
        }
        if (taken == 0) {
            script.addBrief(stage, () -> kernels.card().compute().fill(firstBad, 0xff));
        }
        Region points = buffer(taken++);
        Script.Gate read = new Script.Gate(
                TaskStage.DISK_WAIT, timeout -> requireNonNull(underWay.peek()).awaitFile(timeout));
        script.addBrief(TaskStage.COPY_WAIT, read, () -> {
            try (Transfer arriving = underWay.remove()) {
                arriving.awaitCopies();
            }
        });
        script.addBrief(
                stage, () -> kernels.launch("decode", chunk.count(), points, chunk.count(), chunk.first(), firstBad));
        return points;
    }

    /** The card's later steps wait for the copies that can no longer be stopped. */
    void cancel() {
        while (!underWay.isEmpty()) {
            try (Transfer unwanted = underWay.remove()) {
                unwanted.awaitCopies();
            }
        }
    }

    /** Waits for the card, and throws if a fetched point was damaged. */
    void check() {
        int bad = streamed.isEmpty() ? -1 : kernels.card().compute().readInt(firstBad);
        if (bad >= 0) {
            throw bases.damagedAt(bad);
        }
    }

    private boolean isStreamed(Chunk chunk) {
        return chunk.first() >= bases.residentCount();
    }

    private Region buffer(int number) {
        long each = staging.bytes() / Math.min(2, streamed.size());
        return staging.slice(number % 2 * each, each);
    }
}
