package cuzk4j.cuda.prepare;

import cuzk4j.cuda.compile.KernelSources;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.prepare.PointArithmetic;
import cuzk4j.groth16.prepare.Tile;
import cuzk4j.math.Fr;
import cuzk4j.math.FrVector;
import cuzk4j.math.curve.G1;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Derives a prepared key on a card that a daemon may be proving on. It takes at most 1.5 GiB of the card, its context
 * included, and the threads that call it take turns.
 */
public final class CudaArithmetic implements PointArithmetic {
    private final Card card;
    private final CardMemory memory;
    private final CardPoints points;
    private final TileLevels levels;

    /** It is fair, or a transform's thread would take every turn from those of the check. */
    private final ReentrantLock turn = new ReentrantLock(true);

    /**
     * Opens a card for the transforms of one domain.
     *
     * @throws cuzk4j.groth16.backend.InsufficientMemoryException if other processes leave too little of it
     */
    public CudaArithmetic(int ordinal, int logDomain) {
        this(ordinal, logDomain, Integer.MAX_VALUE);
    }

    /** With few points in a launch or a copy, a small transform takes the paths of a large one. */
    CudaArithmetic(int ordinal, int logDomain, int mostAtOnce) {
        card = new Card(ordinal, List.of(KernelSources.PREPARE));
        memory = new CardMemory(card, new CudaOptions(0, 0));
        try {
            points = new CardPoints(card, memory, 1 << Tile.logPoints(logDomain), mostAtOnce);
            levels = new TileLevels(card, memory, points, logDomain);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public String name() {
        return card.device().id() + ", " + card.device().name();
    }

    @Override
    public HostMemory allocate(long bytes) {
        return new PinnedMemory(card, bytes);
    }

    @Override
    public void transform(Tile tile, MemorySegment array) {
        inTurn(() -> {
            points.upload(array);
            levels.run(tile);
            points.download(array);
        });
    }

    @Override
    public void multiply(MemorySegment array, FrVector scalars) {
        forEachProducts(array, scalars, points::download);
    }

    @Override
    public G1 sumOfProducts(MemorySegment array, FrVector scalars) {
        List<G1> sums = new ArrayList<>();
        forEachProducts(array, scalars, part -> sums.add(points.sum((int) (part.byteSize() / G1.AFFINE_BYTES))));
        return sums.stream().reduce(G1.INFINITY, G1::add);
    }

    @Override
    public void close() {
        card.makeCurrentQuietly();
        card.compute().drain();
        memory.close();
        card.close();
    }

    /** Multiplies the array a part at a time, and calls {@code then} with each part while its products are on the card. */
    private void forEachProducts(MemorySegment array, FrVector scalars, Consumer<MemorySegment> then) {
        for (long first = 0; first < scalars.size(); first += points.capacity()) {
            long count = Math.min(points.capacity(), scalars.size() - first);
            MemorySegment part = array.asSlice(first * G1.AFFINE_BYTES, count * G1.AFFINE_BYTES);
            MemorySegment factors = scalars.segment().asSlice(first * Fr.BYTES, count * Fr.BYTES);
            inTurn(() -> {
                points.upload(part);
                points.multiply(
                        (int) count,
                        Region.NONE,
                        (from, size, into) -> card.compute()
                                .upload(factors.asSlice((long) from * Fr.BYTES, (long) size * Fr.BYTES), into));
                then.accept(part);
            });
        }
    }

    private void inTurn(Runnable work) {
        turn.lock();
        try {
            card.makeCurrent();
            work.run();
        } finally {
            turn.unlock();
        }
    }
}
