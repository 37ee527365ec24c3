package cuzk4j.math.poseidon;

import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import cuzk4j.math.LinearForm;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Filecoin's Poseidon hash, and every value that its circuit allocates on the way. Immutable and thread-safe.
 *
 * <p>The state is the tag and the inputs. The first keys are added to it. Then each round raises elements to the fifth
 * power (all in a full round, the first in a partial one), adds a key to each power (except in the last round) and
 * multiplies by the MDS matrix. Half of the full rounds come before the partial ones. The digest is element 1.
 */
public final class Poseidon {
    public static final int FULL_ROUNDS = 8;

    private static final Map<Integer, Integer> PARTIAL_ROUNDS_BY_ARITY = Map.of(2, 55, 8, 57, 11, 57);
    private static final Map<Instance, Poseidon> INSTANCES = new ConcurrentHashMap<>();

    private record Instance(int arity, Fr tag) {}

    private final int arity;
    private final int width;
    private final int partialRounds;
    private final Fr tag;
    private final List<Fr> keys;
    private final long[] flatKeys;
    private final PoseidonMds mds;
    private final Fr tagAfterFirstSBox;
    private final PoseidonRecurrence recurrence;

    @SuppressWarnings("ThreadLocalUsage") // Instances are cached for good, so this is as good as static.
    private final ThreadLocal<Run> runs = ThreadLocal.withInitial(Run::new);

    private Poseidon(Instance instance) {
        Integer rounds = PARTIAL_ROUNDS_BY_ARITY.get(instance.arity());
        if (rounds == null) {
            throw new IllegalArgumentException("Poseidon takes 2, 8 or 11 inputs, not " + instance.arity());
        }
        arity = instance.arity();
        width = arity + 1;
        partialRounds = rounds;
        tag = instance.tag();
        mds = new PoseidonMds(width);
        Fr[][] matrix = mds.entries();
        keys = PoseidonKeys.compressed(matrix, partialRounds);
        flatKeys = PoseidonMatrices.flatten(keys.toArray(Fr[]::new));
        tagAfterFirstSBox = tag.add(keys.getFirst()).pow(5).add(keys.get(width));
        recurrence = PoseidonRecurrence.of(matrix);
    }

    /** The hash of Merkle trees and columns, whose tag is 2^arity - 1. */
    public static Poseidon of(int arity) {
        return of(arity, Fr.of((1L << arity) - 1));
    }

    public static Poseidon of(int arity, Fr tag) {
        return INSTANCES.computeIfAbsent(new Instance(arity, tag), Poseidon::new);
    }

    public int arity() {
        return arity;
    }

    public Fr tag() {
        return tag;
    }

    public int partialRounds() {
        return partialRounds;
    }

    /** The compressed round keys in the order of use: one for each element at the start, then one after each S-box. */
    public List<Fr> keys() {
        return keys;
    }

    /** An entry of the MDS matrix, which is symmetric. */
    public Fr mds(int row, int column) {
        return mds.entries()[row][column];
    }

    /** How many values {@link #trace} writes. */
    public int variables() {
        return 3 * arity + 4 * ((FULL_ROUNDS - 1) * width + partialRounds) + 1;
    }

    public Fr hash(Fr... inputs) {
        if (inputs.length != arity) {
            throw new IllegalArgumentException(inputs.length + " inputs for a hash of arity " + arity);
        }
        long[] values = new long[4 * arity];
        for (int i = 0; i < arity; i++) {
            inputs[i].store(values, i);
        }
        hash(values, 0, values, 0);
        return Fr.load(values, 0);
    }

    /** Hashes the elements from {@code first} on into element {@code at} of {@code out}, without allocating. */
    public void hash(long[] inputs, int first, long[] out, int at) {
        Run run = runs.get();
        run.trace(inputs, first, run.discardedTrace, 0);
        FrArrays.copy(out, at, run.discardedTrace, variables() - 1);
    }

    /**
     * Writes the circuit's variables in their order, without allocating: for each S-box its input, square, fourth power
     * and keyed output, and last the digest. The first round has no S-box for the tag, and does not repeat the inputs.
     * Indexes count elements, as in {@link FrArrays}.
     */
    public void trace(long[] inputs, int first, long[] out, int firstOut) {
        runs.get().trace(inputs, first, out, firstOut);
    }

    /** One thread's working state. */
    private final class Run {
        private final long[] state = new long[4 * width];
        private final long[] powers = new long[4 * width];
        private final long[] opening = new long[LinearForm.DIGITS * 2 * arity];
        private final long[] history = new long[LinearForm.DIGITS * 2 * partialRounds];
        private final long[] discardedTrace = new long[4 * variables()];
        private int nextKey;
        private int nextVariable;

        void trace(long[] inputs, int first, long[] out, int firstOut) {
            nextVariable = firstOut;
            firstRound(inputs, first, out);
            for (int round = 1; round < FULL_ROUNDS / 2; round++) {
                fullRound(out);
            }
            partialRounds(out);
            for (int round = 1; round < FULL_ROUNDS / 2; round++) {
                fullRound(out);
            }
            lastRound(out);
        }

        private void firstRound(long[] inputs, int first, long[] out) {
            for (int i = 1; i < width; i++) {
                FrArrays.add(state, i, inputs, first + i - 1, flatKeys, i);
            }
            tagAfterFirstSBox.store(powers, 0);
            nextKey = width + 1;
            for (int i = 1; i < width; i++) {
                FrArrays.copy(powers, i, out, sBox(i, out));
            }
            mds.apply(0, width, powers, history, state);
        }

        private void fullRound(long[] out) {
            for (int i = 0; i < width; i++) {
                FrArrays.copy(out, nextVariable++, state, i);
                FrArrays.copy(powers, i, out, sBox(i, out));
            }
            mds.apply(0, width, powers, history, state);
        }

        /** Round k's input and output are elements 2k and 2k + 1 of the history, which holds them split. */
        private void partialRounds(long[] out) {
            int window = 2 * arity + 1;
            LinearForm steady = recurrence.steady().getFirst();
            for (int i = 0; i < arity; i++) {
                LinearForm.split(opening, i, state, i + 1);
            }
            for (int round = 0; round < partialRounds; round++) {
                if (round > arity) {
                    steady.apply(history, 2 * round - window, state, 0);
                } else if (round > 0) {
                    LinearForm.split(opening, arity + round - 1, out, nextVariable - 1);
                    recurrence.opening().get(round - 1).apply(opening, 0, state, 0);
                }
                FrArrays.copy(out, nextVariable++, state, 0);
                LinearForm.split(history, 2 * round, state, 0);
                LinearForm.split(history, 2 * round + 1, out, sBox(0, out));
            }
            for (int i = 0; i < width; i++) {
                recurrence.steady().get(i).apply(history, 2 * partialRounds - window, state, i);
            }
        }

        private void lastRound(long[] out) {
            for (int i = 0; i < width; i++) {
                FrArrays.copy(out, nextVariable++, state, i);
                FrArrays.copy(powers, i, out, fifthPower(i, out));
            }
            mds.apply(1, 2, powers, history, state);
            FrArrays.copy(out, nextVariable, state, 1);
        }

        /** Writes the square, the fourth power and the keyed output of an element of the state. Gives the last's place. */
        private int sBox(int i, long[] out) {
            int output = fifthPower(i, out);
            FrArrays.add(out, output, out, output, flatKeys, nextKey++);
            return output;
        }

        private int fifthPower(int i, long[] out) {
            FrArrays.powersToFifth(out, nextVariable, state, i);
            nextVariable += 3;
            return nextVariable - 1;
        }
    }
}
