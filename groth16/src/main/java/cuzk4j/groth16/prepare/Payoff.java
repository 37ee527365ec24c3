package cuzk4j.groth16.prepare;

import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.r1cs.Centre;
import cuzk4j.r1cs.Centre.Offset;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.TruthTables;
import cuzk4j.r1cs.TruthTables.Outcome;
import cuzk4j.r1cs.VariableSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a prepared key would gain for a circuit, estimated from its templates.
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

    public static Payoff of(Circuit circuit) {
        double domain = 1L << circuit.logDomain();
        Map<Integer, Double> zerosByTemplate = new HashMap<>();
        double zeros = 0;
        double moreIfUsual = 0;
        for (int i = 0; i < circuit.instances().size(); i++) {
            Instance instance = circuit.instances().get(i);
            double own =
                    zerosByTemplate.computeIfAbsent(instance.template(), template -> expectedZeros(circuit, template));
            zeros += own;
            moreIfUsual +=
                    circuit.centre().isUsual(i) ? circuit.template(instance).rows() - own : 0;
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

    /** On how many rows b = 0 and a = α, if bits are independent and fair. A row without a truth table never has. */
    private static double expectedZeros(Circuit circuit, int template) {
        TruthTables truth = circuit.truthTables();
        Centre centre = circuit.bitRowCentre();
        char[] offsets = centre.tables().get(template);
        double[][] chances = new double[centre.dictionary().size()][truth.size()];
        for (int offset = 0; offset < chances.length; offset++) {
            Offset wanted = centre.dictionary().get(offset);
            Arrays.setAll(chances[offset], table -> chanceOf(wanted, truth.table(table)));
        }
        return IntStream.range(0, offsets.length)
                .filter(row -> truth.tableOf(template, row) != TruthTables.NONE)
                .mapToDouble(row -> chances[offsets[row]][truth.tableOf(template, row)])
                .sum();
    }

    private static double chanceOf(Offset offset, List<Outcome> table) {
        return (double) table.stream()
                        .filter(outcome -> offset.equals(new Offset(outcome.a(), outcome.b())))
                        .count()
                / table.size();
    }
}
