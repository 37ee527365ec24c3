package cuzk4j.cuda.msm;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.math.Fr;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The scalars of one list on the card that are not zero. Each chunk's are gathered, so that no sort reads the others. */
final class NonZeros implements Scalars {
    /** The scalars whose count is kept together. */
    private static final int TILE = 8192;

    private static final int WARP = 32;
    /** An estimate reads one scalar in so many. It is a prime, since circuits repeat at multiples of 32. */
    private static final int SAMPLING = 67;

    private final Card card;
    private final Region values;
    /** How many lie before each tile. */
    private final int[] before;

    private @Nullable Chunk gathered;

    /** Waits for the card to count them, in the {@code spare} memory. */
    NonZeros(Card card, Region values, Region spare) {
        this.card = card;
        this.values = values;
        int[] counts = countTiles(card, values, 1, spare);
        before = new int[counts.length + 1];
        for (int i = 0; i < counts.length; i++) {
            before[i + 1] = before[i] + counts[i];
        }
    }

    /** Waits for the card, and gives their share of a sample. */
    static double estimateShare(Card card, Region values, Region spare) {
        double found = Arrays.stream(countTiles(card, values, SAMPLING, spare)).sum();
        return found / Math.min(length(values), threads(values, SAMPLING));
    }

    @Override
    public int lists() {
        return 1;
    }

    /** Those of the whole tiles that the chunk touches. */
    @Override
    public int count(Chunk chunk) {
        return before[endTile(chunk)] - before[chunk.first() / TILE];
    }

    @Override
    public double density() {
        return 1;
    }

    @Override
    public long bufferBytes(int count) {
        return BumpAllocator.measure(room -> Buffers.layOut(count, room));
    }

    @Override
    public Digits digits(int list, Chunk chunk, Region buffer) {
        Buffers own = Buffers.layOut(count(chunk), new BumpAllocator(buffer));
        if (!chunk.equals(gathered)) {
            long first = (long) chunk.first() / TILE * TILE;
            long end = Math.min((long) endTile(chunk) * TILE, length(values));
            card.compute().fill(own.taken(), 0);
            card.launch(
                    "gatherNonZeros",
                    end - first,
                    values,
                    first,
                    end,
                    chunk.first(),
                    chunk.count(),
                    own.taken(),
                    own.scalars(),
                    own.baseOf());
            Scalars.recode(card, own.scalars());
            gathered = chunk;
        }
        return new Digits(own.scalars(), 0, own.baseOf());
    }

    private record Buffers(Region taken, Region baseOf, Region scalars) {
        static Buffers layOut(long count, BumpAllocator room) {
            return new Buffers(room.take(Integer.BYTES), room.take(Integer.BYTES * count), room.take(Fr.BYTES * count));
        }
    }

    private static int endTile(Chunk chunk) {
        return Math.ceilDiv(chunk.first() + chunk.count(), TILE);
    }

    private static int[] countTiles(Card card, Region values, int stride, Region spare) {
        Region counts = spare.first(Math.ceilDiv(length(values), TILE) * Integer.BYTES);
        card.compute().fill(counts, 0);
        card.launch("countNonZeros", threads(values, stride), values, length(values), stride, counts);
        return card.compute().read(counts).toArray(JAVA_INT);
    }

    private static long threads(Region values, int stride) {
        return Math.ceilDiv(length(values), (long) WARP * stride) * WARP;
    }

    private static long length(Region values) {
        return values.bytes() / Fr.BYTES;
    }
}
