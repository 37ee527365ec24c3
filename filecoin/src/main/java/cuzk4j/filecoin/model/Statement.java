package cuzk4j.filecoin.model;

import cuzk4j.filecoin.vanilla.DamagedSectorsException;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.util.List;

/** A decoded request. It is immutable, and holds none of the request's buffers. */
public interface Statement {
    CircuitId circuitId();

    default int partitions() {
        return circuitId().partitions();
    }

    /** About how much of the heap this holds. */
    long heapBytes();

    /**
     * Checks the vanilla proofs. Once this passes, every witness satisfies the circuit and has the public inputs below.
     *
     * @throws InvalidRequestException naming the place; for PoSt, a {@link DamagedSectorsException}
     */
    void check(Workers workers);

    /**
     * For a caller that goes on to fill every witness: {@link #check}, less what {@link #fillWitness} finds out anyway.
     * A PoSt's check is the same hashes as its witness, and they are most of the time that the host spends on it.
     */
    default void checkBeforeWitness(Workers workers) {
        check(workers);
    }

    /** The inputs without the constant one, derived as the chain derives them and not from the paths. */
    List<Fr> publicInputs(int partition);

    /** The fast way to a partition's witness. Throws as {@link #check} does for what {@link #checkBeforeWitness} left. */
    void fillWitness(int partition, Witness out, Workers workers);

    /** The same witness gadget by gadget, which is its definition. */
    void fillWitnessPlainly(int partition, Witness out);
}
