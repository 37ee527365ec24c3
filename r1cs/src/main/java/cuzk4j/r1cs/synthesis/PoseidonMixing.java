package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import cuzk4j.math.poseidon.Poseidon;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One element of Poseidon's state, as a linear combination of consecutive S-box outputs. The matrix products cost no
 * row, so through the partial rounds the combinations grow by one term a round.
 *
 * @param first the S-box that the first weight belongs to, counting all S-boxes of the hash in order
 */
record PoseidonMixing(int first, List<Fr> weights) {
    private static final Map<Poseidon, List<List<PoseidonMixing>>> STATES = new ConcurrentHashMap<>();

    /** The state after each round. S-box 0 acts on the tag, so its output is folded into its weights. */
    static List<List<PoseidonMixing>> statesOf(Poseidon hash) {
        return STATES.computeIfAbsent(hash, PoseidonMixing::derive);
    }

    static boolean isFull(Poseidon hash, int round) {
        int half = Poseidon.FULL_ROUNDS / 2;
        return round < half || round >= half + hash.partialRounds();
    }

    Sum over(List<Wire> outputs) {
        Sum sum = Sum.zero();
        for (int i = 0; i < weights.size(); i++) {
            sum.plus(weights.get(i), outputs.get(first + i));
        }
        return sum;
    }

    private static List<List<PoseidonMixing>> derive(Poseidon hash) {
        int width = hash.arity() + 1;
        Fr tagOutput =
                hash.tag().add(hash.keys().getFirst()).pow(5).add(hash.keys().get(width));
        List<List<PoseidonMixing>> states = new ArrayList<>();
        int sBoxes = 0;
        for (int round = 0; round < Poseidon.FULL_ROUNDS + hash.partialRounds(); round++) {
            boolean full = isFull(hash, round);
            List<PoseidonMixing> state = new ArrayList<>();
            for (int element = 0; element < width; element++) {
                state.add(
                        full
                                ? afterFullRound(hash, element, sBoxes, round == 0 ? tagOutput : Fr.ONE)
                                : afterPartialRound(hash, element, states.getLast()));
            }
            states.add(state);
            sBoxes += full ? width : 1;
        }
        return states;
    }

    private static PoseidonMixing afterFullRound(Poseidon hash, int element, int firstSBox, Fr firstScale) {
        Fr[] weights = new Fr[hash.arity() + 1];
        Arrays.setAll(weights, i -> hash.mds(element, i));
        weights[0] = weights[0].multiply(firstScale);
        return new PoseidonMixing(firstSBox, List.of(weights));
    }

    /** Element 0 has become a new S-box output, and the others pass through to the matrix. */
    private static PoseidonMixing afterPartialRound(Poseidon hash, int element, List<PoseidonMixing> before) {
        int known = before.getFirst().weights().size();
        Fr[] weights = new Fr[known + 1];
        Arrays.fill(weights, Fr.ZERO);
        for (int source = 1; source < before.size(); source++) {
            Fr entry = hash.mds(element, source);
            for (int i = 0; i < known; i++) {
                weights[i] = weights[i].add(
                        entry.multiply(before.get(source).weights().get(i)));
            }
        }
        weights[known] = hash.mds(element, 0);
        return new PoseidonMixing(before.getFirst().first(), List.of(weights));
    }
}
