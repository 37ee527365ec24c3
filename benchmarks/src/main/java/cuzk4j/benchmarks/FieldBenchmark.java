package cuzk4j.benchmarks;

import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Arithmetic in the scalar field. Each result feeds the next operation, as in a hash. */
public class FieldBenchmark extends HostBenchmark {
    private static final int TERMS = 16;

    private final long[] a = randomElements(TERMS, 1);
    private final long[] b = randomElements(TERMS, 2);

    static long[] randomElements(int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] elements = new long[4 * count];
        for (int i = 0; i < count; i++) {
            Fr.random(random).store(elements, i);
        }
        return elements;
    }

    @Benchmark
    public void add() {
        FrArrays.add(a, 0, a, 0, b, 0);
    }

    @Benchmark
    public void multiply() {
        FrArrays.multiply(a, 0, a, 0, b, 0);
    }

    @Benchmark
    @OperationsPerInvocation(TERMS)
    public void termOfDotProduct() {
        FrArrays.dot(a, 0, a, 0, b, 0, TERMS);
    }
}
