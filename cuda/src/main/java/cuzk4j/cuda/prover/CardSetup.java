package cuzk4j.cuda.prover;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.cuda.setup.SeededBases;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.groth16.params.PointSink;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A seeded set-up whose bases go to a sink, in a parameter file's encoding, and do not stay on the card. */
public final class CardSetup<T> implements Task<T> {
    private final KeyLoad load;
    private final PointSink sink;
    private final Function<ProvingKey, T> outcome;
    private @Nullable PinnedMemory buffer;
    private boolean finished;

    /** {@code outcome} picks the result from a key that has no bases. */
    public CardSetup(
            MemoryManager manager,
            KeyRequest request,
            List<Query> queries,
            PointSink sink,
            Function<ProvingKey, T> outcome) {
        this.sink = sink;
        this.outcome = outcome;
        load = new KeyLoad(manager, request.withoutBases(), queries, this::write);
    }

    @Override
    public boolean step() {
        finished = load.step();
        return finished;
    }

    @Override
    public T result() {
        return outcome.apply(load.result());
    }

    @Override
    public double progress() {
        return load.progress();
    }

    @Override
    public Map<String, Long> stageNanos() {
        return Map.of(TaskStage.SETUP.label(), load.stageNanos().getOrDefault(TaskStage.LOAD.label(), 0L));
    }

    @Override
    public void close() {
        load.close();
        if (finished) {
            load.result().close();
        }
        if (buffer != null) {
            buffer.close();
        }
    }

    private void write(Script script, CudaKey key, SeededBases seeded, Query query) {
        Card card = key.card();
        if (buffer == null) {
            buffer = new PinnedMemory(card, seeded.staging().bytes());
        }
        MemorySegment host = buffer.segment();
        int size = query.size(key.circuit(), key.request().source().prepared());
        int each = (int) (host.byteSize() / query.pointBytes());
        for (int start = 0; start < size; start += each) {
            int first = start;
            int count = Math.min(each, size - first);
            script.add(TaskStage.SETUP, () -> {
                MemorySegment encoded = host.asSlice(0, (long) count * query.pointBytes());
                seeded.make(query, first, count, seeded.staging());
                GroupKernels.of(card, query).downloadEncoded(seeded.staging(), encoded);
                sink.accept(query, first, encoded);
            });
        }
    }
}
