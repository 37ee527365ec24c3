package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.VariableSetBuilder.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A compiled rank-1 constraint system: a few templates, and the list of places where they stand. It is immutable and
 * shared by all jobs.
 *
 * <p>Variables have one numbering: 0 is the constant one, the other inputs follow, and auxiliary j is {@code inputs()
 * + j}. The rows are the circuit's constraints and then Groth16's row input · 0 = 0 for each input, which keeps the
 * inputs' polynomials independent.
 */
public final class Circuit {
    private final int inputs;
    private final int aux;
    private final int constraints;
    private final List<Fr> coefficients;
    private final List<Template> templates;
    private final List<Instance> instances;
    private final VariableSet fields;
    private final VariableSet inA;
    private final VariableSet inB;
    private final TruthTables truthTables;
    private final Centre bitRowCentre;
    private final Centre centre;

    private Circuit(
            int inputs,
            int aux,
            List<Fr> coefficients,
            List<Template> templates,
            List<Instance> instances,
            VariableSet fields,
            Map<Integer, List<Fr>> usualValues) {
        this.inputs = inputs;
        this.aux = aux;
        this.constraints = countRows(templates, instances);
        this.coefficients = List.copyOf(coefficients);
        this.templates = append(templates, inputRows(inputs));
        this.instances = append(instances, new Instance(templates.size(), constraints, inputs + aux, range(1, inputs)));
        this.fields = fields;
        this.inA = mentionedIn(Template::a);
        this.inB = mentionedIn(Template::b);
        this.truthTables = new TruthTables(this.coefficients, this.templates, this.instances, fields);
        CentreBuilder centres = new CentreBuilder(this.coefficients, this.templates, this.instances);
        this.bitRowCentre = centres.build();
        new TreeMap<>(usualValues).forEach(centres::centre);
        this.centre = centres.build();
    }

    /**
     * Appends the input rows and derives the densities and the centres.
     *
     * @param inputs counts the constant one
     * @param coefficients starts with one, and holds no zero
     * @param instances cover the constraints in order, without the input rows
     * @param fields the variables that are stored as field elements, all inputs among them
     * @param usualValues for some indexes into {@code instances}, what that instance's variables hold in most proofs, in
     *     its template's numbering. Instances of one template that have the very same list share a table of the centre
     */
    public static Circuit of(
            int inputs,
            int aux,
            List<Fr> coefficients,
            List<Template> templates,
            List<Instance> instances,
            VariableSet fields,
            Map<Integer, List<Fr>> usualValues) {
        if (!coefficients.getFirst().equals(Fr.ONE)) {
            throw new IllegalArgumentException("the first coefficient must be one");
        }
        if (fields.words().length != VariableSet.wordsFor(inputs + aux) || fields.rank(inputs) != inputs) {
            throw new IllegalArgumentException("the set of fields must span all variables and hold every input");
        }
        return new Circuit(inputs, aux, coefficients, templates, instances, fields, usualValues);
    }

    /** The number of inputs, with the constant one. */
    public int inputs() {
        return inputs;
    }

    public int aux() {
        return aux;
    }

    public int variables() {
        return inputs + aux;
    }

    /** The number of rows without the input rows. */
    public int constraints() {
        return constraints;
    }

    public int rows() {
        return constraints + inputs;
    }

    /** The logarithm of the smallest power of two that holds all rows. */
    public int logDomain() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(rows() - 1);
    }

    /** The dictionary that all templates share. Entry 0 is one. */
    public List<Fr> coefficients() {
        return coefficients;
    }

    public List<Template> templates() {
        return templates;
    }

    public Template template(Instance instance) {
        return templates.get(instance.template());
    }

    /** They cover all rows in order, without a gap. The last one holds the input rows. */
    public List<Instance> instances() {
        return instances;
    }

    /** The variables that a witness stores as field elements. The others are bits. */
    public VariableSet fields() {
        return fields;
    }

    /** The variables that occur in A, and so have a base in the parameters' array for it. */
    public VariableSet inA() {
        return inA;
    }

    /** The variables that occur in B, and so have a base in the parameters' arrays for it. */
    public VariableSet inB() {
        return inB;
    }

    public TruthTables truthTables() {
        return truthTables;
    }

    /** α = 1 on the rows (1 - x) · x = 0, and no other offset. */
    public Centre bitRowCentre() {
        return bitRowCentre;
    }

    /** The factors' usual values on the instances that have any, and {@link #bitRowCentre} on the others. */
    public Centre centre() {
        return centre;
    }

    private VariableSet mentionedIn(Function<Template, Matrix> side) {
        List<Usage> usages = templates.stream()
                .map(template -> Usage.of(template, side.apply(template)))
                .toList();
        VariableSetBuilder set = new VariableSetBuilder(variables());
        for (Instance instance : instances) {
            set.add(instance, usages.get(instance.template()));
        }
        return set.build();
    }

    private static int countRows(List<Template> templates, List<Instance> instances) {
        int rows = 0;
        for (Instance instance : instances) {
            Template template = templates.get(instance.template());
            if (instance.firstRow() != rows || instance.bindings().length != template.bindings()) {
                throw new IllegalArgumentException("the instance at row " + instance.firstRow()
                        + " should start at row " + rows + " and have " + template.bindings() + " bindings");
            }
            rows += template.rows();
        }
        return rows;
    }

    private static Template inputRows(int inputs) {
        Matrix identity = new Matrix(range(0, inputs + 1), range(0, inputs), new int[inputs]);
        Matrix empty = new Matrix(new int[inputs + 1], new int[0], new int[0]);
        return new Template(inputs - 1, 0, inputs, identity, empty, empty);
    }

    private static int[] range(int from, int to) {
        return IntStream.range(from, to).toArray();
    }

    private static <T> List<T> append(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return List.copyOf(longer);
    }
}
