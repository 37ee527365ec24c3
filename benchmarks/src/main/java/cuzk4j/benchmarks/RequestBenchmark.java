package cuzk4j.benchmarks;

import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.lang.foreign.Arena;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * What the host does for a request before a card can start. For PoRep, decoding is the C1 JSON and the witness is mostly
 * SHA-256. Any circuit can be named, as in {@code -p circuit=wpost-32g}.
 */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init")
public class RequestBenchmark extends HostBenchmark {
    @Param({"porep-32g", "snap-32g", "winning-32g"})
    public String circuit;

    private ProofRequest request;
    private Statement statement;
    private Witness witness;

    @Setup
    public void prepare() {
        CircuitId id = CircuitId.parse(circuit);
        SampleOptions options = new SampleOptions(id.sectors(), 1000, 1, 0);
        request = Samples.request(id.kind(), id.defaultRegisteredProof(), options, Workers.common());
        statement = Statements.decode(request);
        Circuit compiled = id.circuit();
        witness = new Witness(compiled, Arena.global().allocate(Witness.bytes(compiled), Long.BYTES));
    }

    @Benchmark
    public Statement decode() {
        return Statements.decode(request);
    }

    @Benchmark
    public void check() {
        statement.check(Workers.SERIAL);
    }

    @Benchmark
    public void witnessOfOnePartition() {
        statement.fillWitness(0, witness, Workers.SERIAL);
    }
}
