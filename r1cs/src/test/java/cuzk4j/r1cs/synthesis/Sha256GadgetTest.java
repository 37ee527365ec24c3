package cuzk4j.r1cs.synthesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Sha256GadgetTest {
    /** The shares of constants and complements exercise the folding of gates, and so the fast path's masks. */
    @ParameterizedTest
    @CsvSource({"0,0,0", "55,0,0", "56,0,0.5", "64,0.5,0.5", "64,0.98,0.5", "130,0.1,1", "70,1,0"})
    void agreesWithTheJdk(int length, double constants, double complements) throws NoSuchAlgorithmException {
        byte[] message = new byte[length];
        new Random(length).nextBytes(message);

        Trial<Bits> trial = Trial.of(cs -> Sha256Gadget.digest(cs, allocate(cs, message, constants, complements)));

        byte[] digest = new byte[32];
        for (int i = 0; i < trial.result().length(); i++) {
            digest[i / 8] |= (byte) (trial.value(trial.result().get(i)) ? 0x80 >> (i % 8) : 0);
        }
        assertThat(digest).isEqualTo(MessageDigest.getInstance("SHA-256").digest(message));
    }

    @Test
    void aCompressionFoldsAnyMixtureInItsState() {
        byte[] stateAndBlock = new byte[96];
        new Random(1).nextBytes(stateAndBlock);

        Trial<Bits> mixed = Trial.of(cs -> cs.compress(allocate(cs, stateAndBlock, 0.6, 0.5)));
        Trial<Bits> constant = Trial.of(cs -> cs.compress(allocate(cs, stateAndBlock, 1, 0)));

        for (int i = 0; i < 256; i++) {
            assertThat(mixed.value(mixed.result().get(i)))
                    .isEqualTo(constant.result().get(i).isTrue());
        }
    }

    @Test
    @Tag("slow")
    void aSpoiledVariableBreaksARow() {
        byte[] message = new byte[32];
        Random random = new Random(2);
        random.nextBytes(message);

        Trial<Bits> trial = Trial.of(cs -> Sha256Gadget.digest(cs, allocate(cs, message, 0, 0)));

        trial.assertPinned(random.ints(300, 1, trial.circuit().variables()));
    }

    private static Bits allocate(ConstraintSystem cs, byte[] bytes, double constants, double complements) {
        Random forms = new Random(3);
        return Bits.generate(8 * bytes.length, i -> {
            int variableForm = forms.nextDouble() < complements ? 2 : 1;
            int form = forms.nextDouble() < constants ? 0 : variableForm;
            return GatesTest.operand(cs, (bytes[i / 8] << (i % 8) & 0x80) != 0, form);
        });
    }
}
