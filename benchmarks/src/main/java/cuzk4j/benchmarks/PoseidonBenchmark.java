package cuzk4j.benchmarks;

import cuzk4j.math.poseidon.Poseidon;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** One hash with all its circuit's variables. A 32 GiB WindowPoSt is almost nothing but these, at arity 8. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init")
public class PoseidonBenchmark extends HostBenchmark {
    @Param({"2", "8", "11"})
    public int arity;

    private Poseidon poseidon;
    private long[] inputs;
    private long[] variables;

    @Setup
    public void prepare() {
        poseidon = Poseidon.of(arity);
        inputs = FieldBenchmark.randomElements(arity, 1);
        variables = new long[4 * poseidon.variables()];
    }

    @Benchmark
    public void trace() {
        poseidon.trace(inputs, 0, variables, 0);
    }
}
