package cuzk4j.r1cs.synthesis;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** SHA-256 (FIPS 180-4) in a circuit. Messages and digests are in its own order: each byte's highest bit first. */
public final class Sha256Gadget {
    static final int STATE_WORDS = 8;

    private static final int BLOCK_BITS = 512;
    private static final int ROUNDS = 64;
    private static final int[] ROUND_CONSTANTS = fractionsOfPrimeRoots(ROUNDS, 3);
    private static final Bits INITIAL_STATE = Bits.concat(Arrays.stream(fractionsOfPrimeRoots(STATE_WORDS, 2))
            .mapToObj(word -> Bits.constant(word, Integer.SIZE).reverse())
            .toList());

    private Sha256Gadget() {}

    /** The digest of a message of whole bytes. */
    public static Bits digest(ConstraintSystem cs, Bits message) {
        int zeros = Math.floorMod(-(message.length() + 1 + Long.SIZE), BLOCK_BITS);
        Bits length = Bits.constant(message.length(), Long.SIZE).reverse();
        Bits padded = Bits.concat(List.of(message, Bits.constant(1, 1), Bits.zeros(zeros), length));
        Bits state = INITIAL_STATE;
        for (int at = 0; at < padded.length(); at += BLOCK_BITS) {
            state = cs.compress(state.append(padded.slice(at, at + BLOCK_BITS)));
        }
        return state;
    }

    /**
     * The compression function, in the circuit's order of operations. A round's two sums wait until the next round
     * needs them, and the last round's are merged with the additions of the old state.
     *
     * @param input the state's 8 words and the block's 16
     */
    static int[] compress(Words words, int[] input) {
        int[] schedule = schedule(words, input);
        int a = input[0], b = input[1], c = input[2], d = input[3];
        int e = input[4], f = input[5], g = input[6], h = input[7];
        int[] nextA = {};
        int[] nextE = {};
        for (int round = 0; round < ROUNDS; round++) {
            e = round == 0 ? e : words.add(nextE);
            int sigma1 = bigSigma(words, e, 6, 11, 25);
            int choice = words.choose(e, f, g);
            a = round == 0 ? a : words.add(nextA);
            int sigma0 = bigSigma(words, a, 2, 13, 22);
            int majority = words.majority(a, b, c);
            int constant = words.constant(ROUND_CONSTANTS[round]);
            nextE = new int[] {h, sigma1, choice, constant, schedule[round], d};
            nextA = new int[] {h, sigma1, choice, constant, schedule[round], sigma0, majority};
            h = g;
            g = f;
            f = e;
            d = c;
            c = b;
            b = a;
        }
        int[][] last = {nextA, {b}, {c}, {d}, nextE, {f}, {g}, {h}};
        int[] state = new int[STATE_WORDS];
        for (int i = 0; i < STATE_WORDS; i++) {
            int[] operands = Arrays.copyOf(last[i], last[i].length + 1);
            operands[last[i].length] = input[i];
            state[i] = words.add(operands);
        }
        return state;
    }

    private static int[] schedule(Words words, int[] input) {
        int[] w = Arrays.copyOfRange(input, STATE_WORDS, STATE_WORDS + ROUNDS);
        for (int i = 16; i < ROUNDS; i++) {
            int sigma0 = smallSigma(words, w[i - 15], 7, 18, 3);
            int sigma1 = smallSigma(words, w[i - 2], 17, 19, 10);
            w[i] = words.add(w[i - 16], sigma0, w[i - 7], sigma1);
        }
        return w;
    }

    private static int smallSigma(Words words, int x, int first, int second, int shift) {
        int rotations = words.xor(words.rotateRight(x, first), words.rotateRight(x, second));
        return words.xor(rotations, words.shiftRight(x, shift));
    }

    private static int bigSigma(Words words, int x, int first, int second, int third) {
        int rotations = words.xor(words.rotateRight(x, first), words.rotateRight(x, second));
        return words.xor(rotations, words.rotateRight(x, third));
    }

    /** The standard's constants: the first 32 bits after the point in the square or cube roots of the first primes. */
    private static int[] fractionsOfPrimeRoots(int count, int degree) {
        return IntStream.iterate(2, n -> n + 1)
                .filter(n -> IntStream.range(2, n).noneMatch(divisor -> n % divisor == 0))
                .limit(count)
                .map(prime -> (int) (long) Math.scalb(StrictMath.pow(prime, 1.0 / degree), Integer.SIZE))
                .toArray();
    }
}
