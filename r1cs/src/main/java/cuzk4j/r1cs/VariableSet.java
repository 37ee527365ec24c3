package cuzk4j.r1cs;

import java.util.Objects;

/** An immutable set of variables, which also gives each member's position among the members. */
public final class VariableSet {
    private static final int WORDS_PER_BLOCK = 4;

    private final long[] words;
    private final int universe;
    private final int[] membersBeforeBlock;

    private VariableSet(long[] words, int universe) {
        this.words = words;
        this.universe = universe;
        membersBeforeBlock = new int[words.length / WORDS_PER_BLOCK + 1];
        int members = 0;
        for (int word = 0; word < words.length; word++) {
            members += Long.bitCount(words[word]);
            if ((word + 1) % WORDS_PER_BLOCK == 0) {
                membersBeforeBlock[(word + 1) / WORDS_PER_BLOCK] = members;
            }
        }
    }

    /** Takes over {@code words}, in which variable v of {@code universe} is bit v % 64 of word v / 64. */
    public static VariableSet of(long[] words, int universe) {
        if (words.length != wordsFor(universe)) {
            throw new IllegalArgumentException(
                    universe + " variables take " + wordsFor(universe) + " words, not " + words.length);
        }
        return new VariableSet(words, universe);
    }

    /** How many 64-bit words hold one bit for each of so many variables. */
    public static int wordsFor(int variables) {
        return Math.ceilDiv(variables, Long.SIZE);
    }

    public boolean contains(int variable) {
        return (words[variable >>> 6] >>> variable & 1) != 0;
    }

    /** How many members are below {@code variable}, which may be the size of the universe. */
    public int rank(int variable) {
        int last = variable >>> 6;
        int rank = membersBeforeBlock[last / WORDS_PER_BLOCK];
        for (int word = last - last % WORDS_PER_BLOCK; word < last; word++) {
            rank += Long.bitCount(words[word]);
        }
        return variable % Long.SIZE == 0 ? rank : rank + Long.bitCount(words[last] << -variable);
    }

    /** The member that has {@code rank} members below it. */
    public int select(int rank) {
        Objects.checkIndex(rank, size());
        int block = lastBlockWithAtMost(rank);
        int word = block * WORDS_PER_BLOCK;
        int skip = rank - membersBeforeBlock[block];
        while (skip >= Long.bitCount(words[word])) {
            skip -= Long.bitCount(words[word++]);
        }
        return word * Long.SIZE + Long.numberOfTrailingZeros(Long.expand(1L << skip, words[word]));
    }

    public int size() {
        return rank(universe);
    }

    /** Variable v is bit v % 64 of word v / 64. The array is shared: do not modify it. */
    public long[] words() {
        return words;
    }

    private int lastBlockWithAtMost(int membersBefore) {
        int low = 0;
        int high = membersBeforeBlock.length - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (membersBeforeBlock[middle] <= membersBefore) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
