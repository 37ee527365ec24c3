package cuzk4j.r1cs;

import java.util.BitSet;

/** Collects a set of variables, a template's worth at a time. */
public final class VariableSetBuilder {
    private final long[] words;
    private final int universe;

    public VariableSetBuilder(int universe) {
        this.words = new long[VariableSet.wordsFor(universe)];
        this.universe = universe;
    }

    /** The variables that a matrix mentions, split so that an instance adds its own ones by whole words. */
    record Usage(int[] outside, long[] owned) {
        static Usage of(Template template, Matrix matrix) {
            BitSet used = new BitSet(template.width());
            for (int variable : matrix.variable()) {
                used.set(variable);
            }
            int firstOwned = 1 + template.bindings();
            return new Usage(
                    used.get(0, firstOwned).stream().toArray(),
                    used.get(firstOwned, template.width()).toLongArray());
        }
    }

    public void add(int variable) {
        words[variable >>> 6] |= 1L << variable;
    }

    void add(Instance instance, Usage usage) {
        for (int local : usage.outside()) {
            add(instance.variable(local));
        }
        addShifted(usage.owned(), instance.firstVariable());
    }

    /** Adds {@code first + i} for every set bit i of {@code members}. */
    public void addShifted(long[] members, int first) {
        int word = first >>> 6;
        int shift = first % Long.SIZE;
        for (long bits : members) {
            words[word++] |= bits << shift;
            long spill = shift == 0 ? 0 : bits >>> -shift;
            if (spill != 0) {
                words[word] |= spill;
            }
        }
    }

    public VariableSet build() {
        return VariableSet.of(words, universe);
    }
}
