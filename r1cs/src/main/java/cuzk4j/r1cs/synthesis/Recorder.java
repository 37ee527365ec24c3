package cuzk4j.r1cs.synthesis;

import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Matrix;
import cuzk4j.r1cs.Template;
import cuzk4j.r1cs.UsualValues;
import cuzk4j.r1cs.VariableSetBuilder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * Compiles a circuit. Each kind and shape of {@link #piece} is run once, into a template, and later ones only add an
 * instance. The loose rows between two pieces become a template too, which equal runs share.
 */
public final class Recorder extends Numbering {
    private record PieceKey(Object kind, Bits argumentShape) {}

    /** A recorded piece. It binds its arguments, then the inputs that it allocates. The result is numbered locally. */
    private record Piece(int template, int inputs, long[] fields, Signal result) {}

    private record UsualKey(Object kind, List<Fr> argumentValues) {}

    private record FieldRun(int firstVariable, long[] fields) {}

    private final Map<Fr, Integer> coefficients = new LinkedHashMap<>(Map.of(Fr.ONE, 0));
    private final List<Template> templates = new ArrayList<>();
    private final List<Instance> instances = new ArrayList<>();
    private final List<FieldRun> fieldRuns = new ArrayList<>();
    private final Map<PieceKey, Piece> pieces = new HashMap<>();
    private final Map<List<Object>, Integer> looseTemplates = new HashMap<>();
    private final Map<UsualKey, List<List<Fr>>> usualByGadget = new HashMap<>();
    private final Map<Integer, List<Fr>> usualByInstance = new HashMap<>();
    private TemplateDraft draft;
    private boolean insidePiece;
    private int nextRow;

    private Recorder(int inputs) {
        super(1, inputs);
        draft = new TemplateDraft(inputs, this::coefficientIndex);
    }

    /**
     * Runs a circuit without values.
     *
     * @param inputs how many it has, with the constant one; auxiliary variables are numbered from there
     */
    public static Circuit compile(int inputs, Consumer<ConstraintSystem> synthesis) {
        Recorder recorder = new Recorder(inputs);
        synthesis.accept(recorder);
        recorder.placeLooseRows();
        recorder.expect(inputs, recorder.nextVariable);
        return recorder.build(inputs);
    }

    /** Stands for a circuit's values while it is compiled, when nothing asks for them. */
    public static <T> Supplier<T> noValues() {
        return () -> {
            throw valuesAreUnknown();
        };
    }

    @Override
    public Wire allocate(Supplier<Fr> value) {
        draft.markField(nextVariable);
        return super.allocate(value);
    }

    @Override
    public void enforce(Supplier<Constraint> row) {
        draft.addRow(row.get());
    }

    @Override
    @SuppressWarnings("unchecked") // Pieces of one kind have results of one type.
    public <T extends Signal> T piece(Object kind, List<? extends Signal> arguments, Supplier<T> gadget) {
        if (insidePiece) {
            return gadget.get();
        }
        placeLooseRows();
        Bits flat = flatten(arguments);
        PieceKey key = new PieceKey(kind, flat.shape());
        Piece piece = pieces.get(key);
        if (piece == null) {
            piece = recordPiece(kind, flat.variables(), gadget);
            pieces.put(key, piece);
        }
        return (T) placePiece(piece, flat.variables());
    }

    /** The values are computed once for each kind and list of usual arguments. */
    @Override
    public Wire usually(Object kind, List<Wire> arguments, List<Fr> values, Function<ConstraintSystem, Wire> gadget) {
        if (insidePiece) {
            throw new IllegalStateException("the gadget " + kind + " has usual values, and cannot be within a piece");
        }
        placeLooseRows();
        int firstInstance = instances.size();
        int firstVariable = nextVariable;
        Wire result = gadget.apply(this);
        placeLooseRows();
        List<List<Fr>> usual = usualByGadget.computeIfAbsent(new UsualKey(kind, values), _ -> {
            UsualValues filled =
                    new UsualValues(arguments.stream().map(Wire::variable).toList(), values, firstVariable);
            Wire _ = gadget.apply(new PlainFiller(filled, firstVariable));
            return instances.subList(firstInstance, instances.size()).stream()
                    .map(instance -> filled.in(instance, templates.get(instance.template())))
                    .toList();
        });
        for (int i = 0; i < usual.size(); i++) {
            usualByInstance.put(firstInstance + i, usual.get(i));
        }
        return result;
    }

    /** Runs the gadget where it first occurs, and then takes its variables back for {@link #placePiece} to claim. */
    private Piece recordPiece(Object kind, int[] arguments, Supplier<? extends Signal> gadget) {
        int firstInput = nextInput;
        insidePiece = true;
        Signal result = gadget.get();
        insidePiece = false;
        int inputs = nextInput - firstInput;
        nextInput = firstInput;
        int[] declared = withNextInputs(arguments, inputs);
        Arrays.stream(declared).forEach(draft::bind);
        templates.add(draft.build(nextVariable));
        Signal localResult = rename(result, draft::localNumber);
        if (!Arrays.equals(draft.bindings(), declared)) {
            throw new IllegalArgumentException("the piece " + kind + " must declare each variable that it reads once");
        }
        nextVariable = draft.firstVariable();
        return new Piece(templates.size() - 1, inputs, draft.fields(), localResult);
    }

    private Signal placePiece(Piece piece, int[] arguments) {
        Instance instance =
                new Instance(piece.template(), nextRow, nextVariable, withNextInputs(arguments, piece.inputs()));
        place(instance);
        fieldRuns.add(new FieldRun(nextVariable, piece.fields()));
        nextInput += piece.inputs();
        nextVariable += templates.get(piece.template()).variables();
        draft = new TemplateDraft(nextVariable, this::coefficientIndex);
        return rename(piece.result(), instance::variable);
    }

    private void placeLooseRows() {
        if (draft.rows() == 0 && draft.firstVariable() == nextVariable) {
            return;
        }
        if (draft.rows() > 0) {
            Template template = draft.build(nextVariable);
            int index = looseTemplates.computeIfAbsent(contentOf(template), _ -> templates.size());
            if (index == templates.size()) {
                templates.add(template);
            }
            place(new Instance(index, nextRow, draft.firstVariable(), draft.bindings()));
        }
        fieldRuns.add(new FieldRun(draft.firstVariable(), draft.fields()));
        draft = new TemplateDraft(nextVariable, this::coefficientIndex);
    }

    private void place(Instance instance) {
        instances.add(instance);
        nextRow += templates.get(instance.template()).rows();
    }

    private Circuit build(int inputs) {
        VariableSetBuilder fields = new VariableSetBuilder(nextVariable);
        for (int input = 0; input < inputs; input++) {
            fields.add(input);
        }
        fieldRuns.forEach(run -> fields.addShifted(run.fields(), run.firstVariable()));
        List<Fr> dictionary = List.copyOf(coefficients.keySet());
        return Circuit.of(
                inputs, nextVariable - inputs, dictionary, templates, instances, fields.build(), usualByInstance);
    }

    private int coefficientIndex(Fr coefficient) {
        return coefficient.equals(Fr.ONE) ? 0 : coefficients.computeIfAbsent(coefficient, _ -> coefficients.size());
    }

    private int[] withNextInputs(int[] arguments, int inputs) {
        int[] bindings = Arrays.copyOf(arguments, arguments.length + inputs);
        for (int i = 0; i < inputs; i++) {
            bindings[arguments.length + i] = nextInput + i;
        }
        return bindings;
    }

    /** A number takes part as if it were a bit: only its variable matters here. */
    private static Bits flatten(List<? extends Signal> arguments) {
        List<Bits> parts = new ArrayList<>(arguments.size());
        for (Signal argument : arguments) {
            parts.add(
                    switch (argument) {
                        case Wire wire -> Bits.range(wire.variable(), 1);
                        case Bits bits -> bits;
                    });
        }
        return Bits.concat(parts);
    }

    private static Signal rename(Signal signal, IntUnaryOperator variable) {
        return switch (signal) {
            case Wire wire -> new Wire(variable.applyAsInt(wire.variable()));
            case Bits bits -> bits.rename(variable);
        };
    }

    /** A key that is equal for equal templates, whose arrays compare by identity. */
    private static List<Object> contentOf(Template template) {
        List<Object> content = new ArrayList<>(List.of(template.bindings(), template.variables()));
        for (Matrix matrix : List.of(template.a(), template.b(), template.c())) {
            content.add(IntBuffer.wrap(matrix.rowStart()));
            content.add(IntBuffer.wrap(matrix.variable()));
            content.add(IntBuffer.wrap(matrix.coefficient()));
        }
        return content;
    }
}
