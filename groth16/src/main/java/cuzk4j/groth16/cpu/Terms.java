package cuzk4j.groth16.cpu;

import cuzk4j.r1cs.VariableSet;
import java.util.function.IntToLongFunction;

/** Which bases a sum takes, and which scalar goes with each. They come in blocks, between which work can pause. */
interface Terms {
    int WORDS_PER_BLOCK = 16;
    int BLOCK_SIZE = WORDS_PER_BLOCK * Long.SIZE;

    /** How many there are, or about. */
    int size();

    int blocks();

    void forEach(int block, Visitor visitor);

    /** Gets the indexes of a term's base and scalar. */
    @FunctionalInterface
    interface Visitor {
        void accept(int base, int scalar);
    }

    /** Base i with scalar i. */
    record Dense(int size) implements Terms {
        @Override
        public int blocks() {
            return Math.ceilDiv(size, BLOCK_SIZE);
        }

        @Override
        public void forEach(int block, Visitor visitor) {
            for (int i = block * BLOCK_SIZE; i < Math.min(size, (block + 1) * BLOCK_SIZE); i++) {
                visitor.accept(i, i);
            }
        }
    }

    /**
     * The chosen variables among those that have a base. A variable's scalar is its place in a witness's fields.
     *
     * @param chosen gives the words of a set of variables
     */
    record Variables(VariableSet withBase, IntToLongFunction chosen, VariableSet fields, int size) implements Terms {
        /** The variables that are stored as field elements. */
        static Variables fields(VariableSet withBase, VariableSet fields) {
            int size = 0;
            for (int word = 0; word < fields.words().length; word++) {
                size += Long.bitCount(fields.words()[word] & withBase.words()[word]);
            }
            return new Variables(withBase, word -> fields.words()[word], fields, size);
        }

        @Override
        public int blocks() {
            return Math.ceilDiv(withBase.words().length, WORDS_PER_BLOCK);
        }

        @Override
        public void forEach(int block, Visitor visitor) {
            int end = Math.min(withBase.words().length, (block + 1) * WORDS_PER_BLOCK);
            int basesBefore = withBase.rank(block * BLOCK_SIZE);
            int fieldsBefore = fields.rank(block * BLOCK_SIZE);
            for (int word = block * WORDS_PER_BLOCK; word < end; word++) {
                long baseWord = withBase.words()[word];
                long fieldWord = fields.words()[word];
                for (long left = baseWord & chosen.applyAsLong(word); left != 0; left &= left - 1) {
                    long below = Long.lowestOneBit(left) - 1;
                    visitor.accept(
                            basesBefore + Long.bitCount(baseWord & below),
                            fieldsBefore + Long.bitCount(fieldWord & below));
                }
                basesBefore += Long.bitCount(baseWord);
                fieldsBefore += Long.bitCount(fieldWord);
            }
        }
    }
}
