package cuzk4j.r1cs;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.Centre.Offset;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes a circuit's centres. It starts with α = 1 on the {@link BitRows}, and zero everywhere else. */
final class CentreBuilder {
    private static final Offset BIT_ROW = new Offset(Fr.ONE, Fr.ZERO);

    private final List<Fr> coefficients;
    private final List<Template> templates;
    private final List<Instance> instances;
    private final Map<Offset, Integer> dictionary = new LinkedHashMap<>(Map.of(Offset.NONE, 0));
    private final List<char[]> tables = new ArrayList<>();
    private final IdentityHashMap<List<Fr>, Integer> tableOfValues = new IdentityHashMap<>();
    private final int[] tableOf;

    CentreBuilder(List<Fr> coefficients, List<Template> templates, List<Instance> instances) {
        this.coefficients = coefficients;
        this.templates = templates;
        this.instances = instances;
        for (Template template : templates) {
            char[] table = new char[template.rows()];
            for (int row = 0; row < table.length; row++) {
                table[row] = BitRows.isBitRow(template, row, coefficients) ? indexOf(BIT_ROW) : 0;
            }
            tables.add(table);
        }
        tableOf = instances.stream().mapToInt(Instance::template).toArray();
    }

    /** Centres an instance on its factors' values when its variables, in the template's numbering, have these. */
    void centre(int instance, List<Fr> values) {
        Template template = templates.get(instances.get(instance).template());
        if (values.size() != template.width()) {
            throw new IllegalArgumentException(
                    "instance " + instance + " has " + template.width() + " variables, not " + values.size());
        }
        tableOf[instance] = tableOfValues.computeIfAbsent(values, _ -> addTable(template, values));
    }

    Centre build() {
        return new Centre(instances, List.copyOf(dictionary.keySet()), List.copyOf(tables), tableOf.clone());
    }

    private int addTable(Template template, List<Fr> values) {
        char[] table = new char[template.rows()];
        for (int row = 0; row < table.length; row++) {
            table[row] = indexOf(new Offset(sum(template.a(), row, values), sum(template.b(), row, values)));
        }
        tables.add(table);
        return tables.size() - 1;
    }

    private Fr sum(Matrix matrix, int row, List<Fr> values) {
        Fr sum = Fr.ZERO;
        for (int term = matrix.rowStart()[row]; term < matrix.rowStart()[row + 1]; term++) {
            Fr value = values.get(matrix.variable()[term]);
            if (!value.isZero()) {
                Fr coefficient = coefficients.get(matrix.coefficient()[term]);
                sum = sum.add(value.equals(Fr.ONE) ? coefficient : coefficient.multiply(value));
            }
        }
        return sum;
    }

    private char indexOf(Offset offset) {
        int index = dictionary.computeIfAbsent(offset, _ -> dictionary.size());
        if (index > Character.MAX_VALUE) {
            throw new IllegalArgumentException("a centre holds at most " + index + " different offsets");
        }
        return (char) index;
    }
}
