package cuzk4j.cuda.bench;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.driver.Region;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import java.util.ArrayList;
import java.util.List;

/** Stands in for the other users of a shared card: it holds memory, and does nothing with it. */
public final class Neighbour implements AutoCloseable {
    /** The driver hands out nothing smaller. */
    private static final long SMALLEST = 2 << 20;

    private final Card card;
    private final CardMemory memory;
    private final List<Region> taken = new ArrayList<>();

    private Neighbour(int ordinal) {
        card = new Card(ordinal, List.of());
        memory = new CardMemory(card, new CudaOptions(0, 0));
    }

    /** Holds so much of the card that {@code leaveBytes} stay free, which makes it look like a smaller one. */
    public static Neighbour open(int ordinal, long leaveBytes) {
        Neighbour neighbour = new Neighbour(ordinal);
        neighbour.takeDownTo(leaveBytes);
        neighbour.taken.clear();
        return neighbour;
    }

    /** Takes all that is free now, and returns how much that was. */
    public long takeAll() {
        return takeDownTo(0);
    }

    /** Gives back what {@link #takeAll} took. */
    public void free() {
        card.makeCurrent();
        taken.forEach(memory::release);
        taken.clear();
    }

    @Override
    public void close() {
        card.makeCurrentQuietly();
        memory.close();
        card.close();
    }

    private long takeDownTo(long leaveBytes) {
        card.makeCurrent();
        long before = memory.reserved();
        long size = Long.MAX_VALUE;
        while ((size = Math.min(size, memory.free() - leaveBytes) / SMALLEST * SMALLEST) > 0) {
            try {
                taken.add(memory.allocate(size));
            } catch (InsufficientMemoryException _) {
                size /= 2;
            }
        }
        return memory.reserved() - before;
    }
}
