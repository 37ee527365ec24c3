package cuzk4j.benchmarks;

import cuzk4j.math.Fr;
import cuzk4j.math.FrArrays;
import cuzk4j.math.LinearForm;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Arithmetic in the scalar field. Each result feeds the next operation, as in a hash. */
public class FieldBenchmark extends HostBenchmark {
    private static final int TERMS = 16;

    private final long[] a = randomElements(TERMS, 1);
    private final long[] b = randomElements(TERMS, 2);
    private final long[] digits = new SplittableRandom(3)
            .longs(LinearForm.DIGITS * TERMS, 0, 1L << 50)
            .toArray();
    private final LinearForm form = new LinearForm(
            IntStream.range(0, TERMS).mapToObj(i -> Fr.load(b, i)).toArray(Fr[]::new));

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
    public void termOfLinearForm() {
        form.apply(digits, 0, a, 0);
        LinearForm.split(digits, TERMS - 1, a, 0);
    }
}
