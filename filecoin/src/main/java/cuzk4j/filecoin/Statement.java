package cuzk4j.filecoin;

import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import java.util.List;

/** A decoded request. It is immutable, and holds none of the request's buffers. */
public interface Statement {
    /** Decodes on this thread. */
    static Statement decode(ProofRequest request) {
        return decode(request, Workers.SERIAL);
    }

    /**
     * Checks the request's shape and the range of every value. Fields that the kind does not use are ignored.
     *
     * @throws InvalidRequestException naming the place
     */
    static Statement decode(ProofRequest request, Workers workers) {
        return ProofScheme.of(request.kind()).decode(request, workers);
    }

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

    /** The inputs without the constant one, derived as the chain derives them and not from the paths. */
    List<Fr> publicInputs(int partition);

    /** The fast way to a partition's witness. */
    void fillWitness(int partition, Witness out, Workers workers);

    /** The same witness gadget by gadget, which is its definition. */
    void fillWitnessPlainly(int partition, Witness out);
}
