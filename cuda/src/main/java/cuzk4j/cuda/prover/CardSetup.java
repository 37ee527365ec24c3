package cuzk4j.cuda.prover;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.cuda.setup.SeededBases;
import cuzk4j.cuda.task.Script;
import cuzk4j.cuda.task.ScriptedTask;
import cuzk4j.cuda.task.Workspace;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.PointSink;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A seeded set-up whose bases go to a sink, in a parameter file's encoding, and do not stay on the card. */
public final class CardSetup implements Task<VerifyingKey> {
    private final ScriptedTask<VerifyingKey> task;
    private @Nullable CudaKey key;
    private @Nullable PinnedMemory buffer;

    /** {@code placer} gives a key that has tables but no bases. */
    public CardSetup(Workspace workspace, Supplier<CudaKey> placer, Trapdoor trapdoor, PointSink sink) {
        task = new ScriptedTask<>(workspace, SeededBases.STAGE, script -> write(script, placer.get(), trapdoor, sink));
    }

    @Override
    public boolean step() {
        return task.step();
    }

    @Override
    public VerifyingKey result() {
        return task.result();
    }

    @Override
    public double progress() {
        return task.progress();
    }

    @Override
    public Map<String, Long> stageNanos() {
        return task.stageNanos();
    }

    @Override
    public void close() {
        task.close();
        if (buffer != null) {
            buffer.close();
        }
        if (key != null) {
            key.close();
        }
    }

    private Supplier<VerifyingKey> write(Script script, CudaKey placed, Trapdoor trapdoor, PointSink sink) {
        key = placed;
        Card card = placed.card();
        SeededBases seeded = new SeededBases(
                placed.card(),
                placed.limits(),
                placed.circuit(),
                placed.tables(),
                trapdoor,
                placed.workspace().scratch());
        buffer = new PinnedMemory(card, seeded.staging().bytes());
        MemorySegment host = buffer.segment();
        placed.tables().upload(script, SeededBases.STAGE);
        seeded.prepare(script);
        for (Query query : Query.values()) {
            int size = query.size(placed.circuit());
            int each = (int) (host.byteSize() / query.pointBytes());
            for (int start = 0; start < size; start += each) {
                int first = start;
                int count = Math.min(each, size - first);
                script.add(SeededBases.STAGE, () -> {
                    MemorySegment encoded = host.asSlice(0, (long) count * query.pointBytes());
                    seeded.make(query, first, count, seeded.staging());
                    GroupKernels.of(card, query).launch("encode", count, seeded.staging(), count);
                    card.compute().download(seeded.staging(), encoded);
                    card.compute().synchronize();
                    sink.accept(query, first, encoded);
                });
            }
        }
        script.add(SeededBases.STAGE, () -> placed.loaded(seeded.verifyingKey()));
        return placed::verifyingKey;
    }
}
