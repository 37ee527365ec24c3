package cuzk4j.cuda.prepare;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.prepare.Tile;
import cuzk4j.math.Fr;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the levels of a {@link Tile} whose points are on the card. */
final class TileLevels {
    /** As in prepare.cu. */
    private static final int LOW_BITS = 14;

    private static final int TILE_FIELDS = 6;

    /** |z|³ for the curve's parameter z. */
    private static final Fr QUARTER_TURN =
            Fr.of(new BigInteger("d201000000010000", 16)).pow(3);

    private final Stream stream;
    private final CardPoints points;
    private final int highPowers;
    private final Region list;
    private final Region listed;
    private final Region shape;
    private final Region scale;
    private final Region powers;
    private Tile.@Nullable Recipe uploaded;

    TileLevels(Card card, CardMemory memory, CardPoints points, int logDomain) {
        this.stream = card.compute();
        this.points = points;
        highPowers = 1 << Math.max(0, logDomain - LOW_BITS);
        list = memory.allocate((long) points.capacity() * Integer.BYTES);
        long powersBytes = ((1L << LOW_BITS) + highPowers) * Fr.BYTES;
        BumpAllocator small = new BumpAllocator(memory.allocate(3 * BumpAllocator.ALIGNMENT + powersBytes));
        listed = small.take(2 * Integer.BYTES);
        shape = small.take(TILE_FIELDS * Integer.BYTES);
        scale = small.take(Fr.BYTES);
        powers = small.rest();
    }

    void run(Tile tile) {
        upload(tile);
        if (tile.timesIndex()) {
            points.multiply(
                    tile.points(),
                    Region.NONE,
                    (first, count, into) -> points.launch("pointPositions", count, shape, first, count, into));
        }
        for (int i = 0; i < tile.levels(); i++) {
            run(tile, tile.firstLevel() + i);
        }
    }

    private void run(Tile tile, int level) {
        stream.fill(listed, 0);
        points.launch("pointButterflies", tile.points() / 2, points.region(), shape, level, list, listed);
        MemorySegment counts = stream.read(listed);
        int twiddles = counts.getAtIndex(JAVA_INT, 0);
        int turns = counts.getAtIndex(JAVA_INT, 1);
        points.multiply(
                twiddles,
                list,
                (first, count, into) -> points.launch(
                        "pointTwiddles", count, shape, level, listFrom(first), count, powers, scale, into));
        points.turnQuarter(
                turns, listFrom(tile.points() - turns), !tile.quarterTurn().equals(QUARTER_TURN));
    }

    private Region listFrom(int first) {
        return list.from((long) first * Integer.BYTES);
    }

    private void upload(Tile tile) {
        Tile.Recipe recipe = tile.recipe();
        if (!recipe.equals(uploaded)) {
            List<Fr> table = new ArrayList<>();
            addPowers(table, recipe.root(), 1 << LOW_BITS);
            addPowers(table, recipe.root().pow(1L << LOW_BITS), highPowers);
            stream.write(table, powers);
            stream.write(List.of(recipe.scale()), scale);
            uploaded = recipe;
        }
        int[] fields = {
            recipe.logSize(), tile.firstLevel(), tile.levels(), tile.logLanes(), tile.firstLane(), tile.second() ? 1 : 0
        };
        stream.write(MemorySegment.ofArray(fields), shape);
    }

    private static void addPowers(List<Fr> table, Fr base, int count) {
        Fr power = Fr.ONE;
        for (int i = 0; i < count; i++) {
            table.add(power);
            power = power.multiply(base);
        }
    }
}
