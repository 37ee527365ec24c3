package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.Bases;
import cuzk4j.cuda.bases.FileBases;
import cuzk4j.cuda.bases.HostBlock;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.setup.SeededBases;
import cuzk4j.cuda.task.Script;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads a key: places it at the first step, then uploads its tables and reads or computes its bases. */
public final class KeyLoad implements Task<ProvingKey> {
    private static final String STAGE = "load";

    private final Supplier<CudaKey> placer;
    private final CardMemory memory;
    private final SrsSource source;
    private @Nullable CudaKey key;
    private @Nullable FileBases reading;
    private List<Script.Step> steps = List.of();
    private int next;
    private long nanos;
    private volatile boolean finished;

    public KeyLoad(Supplier<CudaKey> placer, CardMemory memory, SrsSource source) {
        this.placer = placer;
        this.memory = memory;
        this.source = source;
    }

    @Override
    public boolean step() {
        if (key == null) {
            key = placer.get();
            begin(key);
        }
        key.card().enter();
        long start = System.nanoTime();
        if (next < steps.size()) {
            steps.get(next++).work().run();
            key.card().compute().synchronize();
        } else if (reading == null || reading.poll()) {
            stopReading();
            key.workspace().release(this);
            finished = true;
        }
        nanos += System.nanoTime() - start;
        return finished;
    }

    @Override
    public ProvingKey result() {
        if (!finished) {
            throw new IllegalStateException("The key has not been loaded");
        }
        return Objects.requireNonNull(key);
    }

    @Override
    public double progress() {
        if (finished) {
            return 1;
        }
        return reading != null ? reading.progress() : (double) next / Math.max(1, steps.size());
    }

    @Override
    public Map<String, Long> stageNanos() {
        return Map.of(STAGE, nanos);
    }

    @Override
    public void close() {
        if (!finished && key != null) {
            key.card().enterQuietly();
            key.card().compute().drain();
            stopReading();
            key.workspace().release(this);
            key.close();
        }
    }

    private void begin(CudaKey placed) {
        Script script = new Script();
        placed.tables().upload(script, STAGE);
        switch (source) {
            case BaseFile file -> {
                placed.loaded(file.verifyingKey());
                reading =
                        new FileBases(placed.card(), placed.limits(), placed.circuit(), placed.blocks(), memory, file);
            }
            case SeededSrs(Trapdoor trapdoor, boolean _) -> {
                placed.workspace().claim(this);
                compute(script, placed, trapdoor);
            }
        }
        steps = script.steps();
    }

    private static void compute(Script script, CudaKey key, Trapdoor trapdoor) {
        Card card = key.card();
        SeededBases seeded = new SeededBases(
                key.card(),
                key.limits(),
                key.circuit(),
                key.tables(),
                trapdoor,
                key.workspace().scratch());
        seeded.prepare(script);
        script.add(SeededBases.STAGE, () -> key.loaded(seeded.verifyingKey()));
        for (Bases.Block block : key.blocks()) {
            script.add(SeededBases.STAGE, () -> {
                Bases bases = block.bases();
                HostBlock host = block.host();
                if (host == null) {
                    seeded.make(
                            bases.query(), block.first(), block.count(), bases.resident(block.first(), block.count()));
                } else if (!host.isFilled()) {
                    seeded.make(bases.query(), block.first(), block.count(), seeded.staging());
                    card.compute().download(seeded.staging(), host.segment(card));
                    card.compute().synchronize();
                    host.markFilled();
                }
            });
        }
    }

    private void stopReading() {
        if (reading != null) {
            reading.close();
            reading = null;
        }
    }
}
