package cuzk4j.r1cs.synthesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

/** Every gate, with each operand false or true, and a constant, a variable or a complement. */
class GatesTest {
    private static final int FORMS = 3;

    @Test
    void xor() {
        checkAll((cs, in) -> Gates.xor(cs, in.get(0), in.get(1)), values -> Integer.bitCount(values & 3) == 1);
    }

    @Test
    void and() {
        checkAll((cs, in) -> Gates.and(cs, in.get(0), in.get(1)), values -> (values & 3) == 3);
    }

    @Test
    void choose() {
        checkAll(
                (cs, in) -> Gates.choose(cs, in.get(0), in.get(1), in.get(2)),
                values -> (values & ((values & 1) != 0 ? 2 : 4)) != 0);
    }

    @Test
    void majority() {
        checkAll(
                (cs, in) -> Gates.majority(cs, in.get(0), in.get(1), in.get(2)),
                values -> Integer.bitCount(values) >= 2);
    }

    private static void checkAll(BiFunction<ConstraintSystem, List<Bit>, Bit> gate, IntPredicate truthTable) {
        for (int values = 0; values < 8; values++) {
            for (int forms = 0; forms < FORMS * FORMS * FORMS; forms++) {
                check(gate, values, forms, truthTable.test(values));
            }
        }
    }

    private static void check(
            BiFunction<ConstraintSystem, List<Bit>, Bit> gate, int values, int forms, boolean expected) {
        Trial<Bit> trial = Trial.of(cs -> gate.apply(
                cs,
                List.of(
                        operand(cs, (values & 1) != 0, forms % FORMS),
                        operand(cs, (values & 2) != 0, forms / FORMS % FORMS),
                        operand(cs, (values & 4) != 0, forms / FORMS / FORMS))));

        assertThat(trial.value(trial.result()))
                .as("values %d in forms %d", values, forms)
                .isEqualTo(expected);
        trial.assertPinnedAfter(3);
    }

    /** Allocates one variable in any case. Form 0 is a constant, 1 a variable and 2 a complement. */
    static Bit operand(ConstraintSystem cs, boolean value, int form) {
        Bit variable = Gates.bit(cs, () -> value ^ (form == 2));
        return switch (form) {
            case 0 -> value ? Bit.TRUE : Bit.FALSE;
            case 1 -> variable;
            default -> variable.not();
        };
    }
}
