package cuzk4j.r1cs.synthesis;

/** Word operations on plain values, for one SHA-256 compression. Each writes the variables of its gates. */
final class WordValues implements Words {
    private static final long EVEN_PLACES = 0x5555555555555555L;

    private final long[] keep;
    private final long[] flip;
    private final BitWriter out;
    private int operation;

    WordValues(BlockLayout layout, BitWriter out) {
        this.keep = layout.keep();
        this.flip = layout.flip();
        this.out = out;
    }

    @Override
    public int constant(int value) {
        return value;
    }

    @Override
    public int rotateRight(int word, int by) {
        return Integer.rotateRight(word, by);
    }

    @Override
    public int shiftRight(int word, int by) {
        return word >>> by;
    }

    @Override
    public int xor(int x, int y) {
        write(x ^ y);
        return x ^ y;
    }

    @Override
    public int choose(int x, int y, int z) {
        int choice = (x & y) | (~x & z);
        write(choice);
        return choice;
    }

    @Override
    public int majority(int x, int y, int z) {
        int majority = (x & (y ^ z)) | (y & z);
        write(Long.expand(majority, EVEN_PLACES) | Long.expand(y & z, ~EVEN_PLACES));
        return majority;
    }

    @Override
    public int add(int... operands) {
        long sum = 0;
        for (int operand : operands) {
            sum += Integer.toUnsignedLong(operand);
        }
        write(sum);
        return (int) sum;
    }

    /** Most masks have no hole, and some processors take hundreds of cycles to compress. */
    private void write(long result) {
        long mask = keep[operation];
        long stored = result ^ flip[operation++];
        out.append((mask & (mask + 1)) == 0 ? stored & mask : Long.compress(stored, mask), Long.bitCount(mask));
    }
}
