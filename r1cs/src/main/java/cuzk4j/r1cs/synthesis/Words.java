package cuzk4j.r1cs.synthesis;

/**
 * The operations on 32-bit words that SHA-256 is made of. What an {@code int} means here is up to the implementation:
 * {@link WordGadgets} uses it to name a string of bits, and {@link WordValues} as the word itself.
 */
interface Words {
    int constant(int value);

    int rotateRight(int word, int by);

    int shiftRight(int word, int by);

    int xor(int x, int y);

    int choose(int x, int y, int z);

    int majority(int x, int y, int z);

    /** The sum modulo 2^32. */
    int add(int... operands);
}
