package cuzk4j.groth16.prepare;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.VariableSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a prepared key would gain for a circuit, estimated from its templates. That can take a second.
 *
 * @param scalarShare the share of the domain on which the quotient's scalar is not zero, over random data
 * @param timeRatio the time of such a partition with a prepared key of any format, over its time with the plain one
 * @param usualTimeRatio the same with the newest format, for a partition that has the circuit's usual values
 * @param fileBytes the length of the prepared file
 */
public record Payoff(double scalarShare, double timeRatio, double usualTimeRatio, long fileBytes) {
    /** A smaller gain is not worth a file of half the original's size. */
    private static final double WORTHWHILE_RATIO = 0.85;

    // Costs on an H100, in units of an MSM over the whole domain. docs/performance.md has the stages' times.
    private static final double TRANSFORM = 0.06;
    private static final double EVALUATION_AND_BITS = 0.08;
    private static final double MSM_OF_ZEROS = 0.15;
    private static final int G2_SLOWNESS = 3;

    /** A row that reads more bits than this is taken never to be zero. */
    private static final int MOST_BITS = 6;

    public static Payoff of(Circuit circuit) {
        double domain = 1L << circuit.logDomain();
        Map<Integer, Double> zerosByTemplate = new HashMap<>();
        double zeros = 0;
        double moreIfUsual = 0;
        for (int i = 0; i < circuit.instances().size(); i++) {
            Instance instance = circuit.instances().get(i);
            double own = zerosByTemplate.computeIfAbsent(instance.template(), _ -> expectedZeros(circuit, instance));
            zeros += own;
            moreIfUsual += circuit.centre().isUsual(i) ? circuit.template(instance).rows() - own : 0;
        }
        double share = (circuit.rows() - zeros) / domain;
        double fieldTerms = circuit.fields().size()
                + fieldsAmong(circuit, circuit.inA())
                + G2_SLOWNESS * fieldsAmong(circuit, circuit.inB());
        double unchanged = EVALUATION_AND_BITS + fieldTerms / domain;
        double plain = unchanged + 6 * TRANSFORM + 1;
        double prepared = unchanged + 4 * TRANSFORM + MSM_OF_ZEROS + (1 - MSM_OF_ZEROS) * share;
        double usual = prepared - (1 - MSM_OF_ZEROS) * moreIfUsual / domain;
        return new Payoff(share, prepared / plain, usual / plain, PreparedFile.bytes(circuit));
    }

    public boolean pays() {
        return timeRatio <= WORTHWHILE_RATIO;
    }

    /** The part of a usual partition's time that deriving a key again would save, if it has this prepared format. */
    public double savingOver(KeyFormat format) {
        return format == KeyFormat.NEWEST ? 0 : 1 - usualTimeRatio / timeRatio;
    }

    private static double fieldsAmong(Circuit circuit, VariableSet set) {
        long[] fields = circuit.fields().words();
        return IntStream.range(0, fields.length)
                .map(word -> Long.bitCount(fields[word] & set.words()[word]))
                .sum();
    }

    private static double expectedZeros(Circuit circuit, Instance instance) {
        return IntStream.range(0, circuit.template(instance).rows())
                .mapToDouble(row -> chanceOfZero(circuit, instance, row))
                .sum();
    }

    /** How often b = 0 and a = α, if bits are independent and fair, and field elements are random. */
    private static double chanceOfZero(Circuit circuit, Instance instance, int row) {
        Template template = circuit.template(instance);
        List<Integer> bits = Stream.of(template.a(), template.b())
                .flatMap(side -> Arrays.stream(side.variable(), side.rowStart()[row], side.rowStart()[row + 1])
                        .boxed())
                .filter(local -> local != 0)
                .distinct()
                .toList();
        if (bits.size() > MOST_BITS
                || bits.stream().anyMatch(local -> circuit.fields().contains(instance.variable(local)))) {
            return 0;
        }
        Centre centre = circuit.bitRowCentre();
        Fr alpha = centre.dictionary()
                .get(centre.tables().get(instance.template())[row])
                .alpha();
        int zeros = 0;
        for (int values = 0; values < 1 << bits.size(); values++) {
            if (value(circuit, template.b(), row, bits, values).isZero()
                    && value(circuit, template.a(), row, bits, values).equals(alpha)) {
                zeros++;
            }
        }
        return (double) zeros / (1 << bits.size());
    }

    private static Fr value(Circuit circuit, Matrix side, int row, List<Integer> bits, int values) {
        Fr sum = Fr.ZERO;
        for (int term = side.rowStart()[row]; term < side.rowStart()[row + 1]; term++) {
            int local = side.variable()[term];
            if (local == 0 || (values >> bits.indexOf(local) & 1) != 0) {
                sum = sum.add(circuit.coefficients().get(side.coefficient()[term]));
            }
        }
        return sum;
    }
}
