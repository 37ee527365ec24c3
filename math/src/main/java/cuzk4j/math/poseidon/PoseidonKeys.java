package cuzk4j.math.poseidon;

import static cuzk4j.math.poseidon.PoseidonMatrices.add;
import static cuzk4j.math.poseidon.PoseidonMatrices.multiply;

import cuzk4j.math.Fr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Derives the round keys of Filecoin's Poseidon instances. */
final class PoseidonKeys {
    private static final int FIELD_BITS = 255;

    private PoseidonKeys() {}

    /**
     * The keys in the order of {@link Poseidon#keys()}. The textbook adds a round's keys after the previous round's
     * matrix. Here they are pulled back through that matrix, and in partial rounds all but the first go on being pulled
     * back, since no S-box stands in their way.
     */
    static List<Fr> compressed(Fr[][] mds, int partialRounds) {
        Fr[][] textbook = textbookKeys(mds.length, partialRounds);
        Fr[][] undo = PoseidonMatrices.invert(mds);
        int firstPartial = Poseidon.FULL_ROUNDS / 2;

        List<Fr> keys = new ArrayList<>();
        Fr[] pending = textbook[textbook.length - 1];
        for (int round = textbook.length - 2; round >= 0; round--) {
            Fr[] afterSBoxes = multiply(pending, undo);
            if (round >= firstPartial && round < firstPartial + partialRounds) {
                keys.addFirst(afterSBoxes[0]);
                afterSBoxes[0] = Fr.ZERO;
                pending = add(textbook[round], afterSBoxes);
            } else {
                keys.addAll(0, Arrays.asList(afterSBoxes));
                pending = textbook[round];
            }
        }
        keys.addAll(0, Arrays.asList(pending));
        return List.copyOf(keys);
    }

    private static Fr[][] textbookKeys(int width, int partialRounds) {
        Grain grain = new Grain(width, partialRounds);
        Fr[][] keys = new Fr[Poseidon.FULL_ROUNDS + partialRounds][width];
        for (Fr[] round : keys) {
            Arrays.setAll(round, _ -> grain.nextElement());
        }
        return keys;
    }

    /** The self-shrinking 80-bit shift register of the Poseidon paper (appendix F). */
    private static final class Grain {
        private long oldest; // 64 bits, the oldest lowest
        private long newest; // the other 16

        Grain(int width, int partialRounds) {
            seed(1, 2); // a prime field
            seed(1, 4); // Filecoin's code for x^5, where the paper has 0
            seed(FIELD_BITS, 12);
            seed(width, 12);
            seed(Poseidon.FULL_ROUNDS, 10);
            seed(partialRounds, 10);
            seed(-1, 30);
            for (int i = 0; i < 160; i++) {
                step();
            }
        }

        Fr nextElement() {
            byte[] candidate;
            do {
                candidate = new byte[Fr.BYTES];
                for (int bit = FIELD_BITS - 1; bit >= 0; bit--) {
                    candidate[bit / 8] |= (byte) (nextBit() << (bit % 8));
                }
            } while (!Fr.isCanonical(candidate, 0));
            return Fr.fromBytes(candidate, 0);
        }

        private long nextBit() {
            while (step() == 0) {
                step();
            }
            return step();
        }

        private void seed(int value, int bits) {
            for (int bit = bits - 1; bit >= 0; bit--) {
                push((value >> bit) & 1);
            }
        }

        private long step() {
            long bit =
                    (oldest ^ (oldest >> 13) ^ (oldest >> 23) ^ (oldest >> 38) ^ (oldest >> 51) ^ (oldest >> 62)) & 1;
            push(bit);
            return bit;
        }

        private void push(long bit) {
            oldest = (oldest >>> 1) | (newest << 63);
            newest = (newest >>> 1) | (bit << 15);
        }
    }
}
