package cuzk4j.cuda.ntt;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.cuda.TestCard;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Region;
import cuzk4j.math.Fr;
import cuzk4j.math.TextbookNtt;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The card's transforms against the host's, at sizes of one, two and three passes, and below one tile. */
class NttTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 7, 9, 10, 11, 15, 19})
    void agreesWithTheHost(int logSize) {
        Random random = new Random(logSize);
        List<Fr> edges = List.of(Fr.ZERO, Fr.ONE, Fr.ONE.negate());
        List<Fr> coefficients = IntStream.range(0, 1 << logSize)
                .mapToObj(_ -> random.nextInt(4) == 0 ? edges.get(random.nextInt(3)) : Fr.random(random))
                .toList();
        Fr z = Domain.vanishing(logSize);
        try (TestCard test = new TestCard()) {
            BumpAllocator tables = new BumpAllocator(test.memory.allocate(16 << 20));
            Domain.Plain domain = Domain.Plain.layOut(logSize, tables);
            Ntt toSlopes = Domain.Prepared.layOut(logSize, tables).toSlopes();
            domain.prepare(test.card);
            toSlopes.prepare(test.card);
            Region values = test.memory.allocate(domain.vectorBytes());
            Region ordered = test.memory.allocate(domain.vectorBytes());
            test.card.compute().write(TextbookNtt.forward(coefficients), values);

            domain.interpolate().run(test.card, values);
            domain.interpolate().reverse(test.card, values, ordered);
            assertSame(read(test, ordered), geometric(coefficients, z.invert(), Fr.ONE));

            domain.toCoset().run(test.card, values);
            assertSame(read(test, values), TextbookNtt.forward(geometric(coefficients, z.invert(), Fr.GENERATOR)));

            domain.fromCoset().run(test.card, values);
            domain.fromCoset().reverse(test.card, values, ordered);
            assertSame(read(test, ordered), coefficients);

            toSlopes.run(test.card, values);
            List<Fr> timesIndex = IntStream.range(0, coefficients.size())
                    .mapToObj(k -> coefficients.get(k).multiply(Fr.of(k)).multiply(z))
                    .toList();
            assertSame(read(test, values), TextbookNtt.forward(timesIndex));
        }
    }

    private static void assertSame(List<Fr> actual, List<Fr> expected) {
        assertThat(IntStream.range(0, expected.size())
                        .filter(i -> !actual.get(i).equals(expected.get(i)))
                        .findFirst())
                .as("the first wrong element")
                .isEmpty();
    }

    private static List<Fr> geometric(List<Fr> values, Fr first, Fr ratio) {
        List<Fr> scaled = new ArrayList<>();
        for (Fr factor = first; scaled.size() < values.size(); factor = factor.multiply(ratio)) {
            scaled.add(values.get(scaled.size()).multiply(factor));
        }
        return scaled;
    }

    private static List<Fr> read(TestCard test, Region region) {
        MemorySegment values = test.card.compute().read(region);
        return IntStream.range(0, (int) (region.bytes() / Fr.BYTES))
                .mapToObj(i -> Fr.load(values, i))
                .toList();
    }
}
