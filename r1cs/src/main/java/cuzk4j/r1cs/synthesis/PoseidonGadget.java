package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import cuzk4j.math.poseidon.Poseidon;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Poseidon as Filecoin's keys have it: four variables and rows for each S-box, whose output includes the next key. */
final class PoseidonGadget {
    private PoseidonGadget() {}

    static Wire hash(ConstraintSystem cs, Poseidon hash, List<Wire> inputs) {
        int width = hash.arity() + 1;
        List<Fr> keys = hash.keys();
        List<Wire> outputs = new ArrayList<>(List.of(Wire.ONE));
        for (int i = 1; i < width; i++) {
            outputs.add(sBox(cs, Sum.of(inputs.get(i - 1)).plus(keys.get(i)), keys.get(width + i)));
        }
        Iterator<Fr> laterKeys = keys.listIterator(2 * width);
        List<List<PoseidonMixing>> states = PoseidonMixing.statesOf(hash);
        for (int round = 1; round < states.size(); round++) {
            int sBoxes = PoseidonMixing.isFull(hash, round) ? width : 1;
            for (PoseidonMixing element : states.get(round - 1).subList(0, sBoxes)) {
                Wire input = Numbers.define(cs, element.over(outputs));
                outputs.add(sBox(cs, Sum.of(input), round == states.size() - 1 ? Fr.ZERO : laterKeys.next()));
            }
        }
        return Numbers.define(cs, states.getLast().get(1).over(outputs));
    }

    /** x^5 + key. */
    private static Wire sBox(ConstraintSystem cs, Sum x, Fr key) {
        Sum square = Sum.of(Numbers.multiply(cs, x, x));
        Sum fourth = Sum.of(Numbers.multiply(cs, square, square));
        return Numbers.multiplyAdd(cs, x, fourth, key);
    }
}
