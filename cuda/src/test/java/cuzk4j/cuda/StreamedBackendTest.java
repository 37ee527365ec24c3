package cuzk4j.cuda;

import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.contract.ComputingContract;
import java.util.OptionalInt;
import org.junit.jupiter.api.extension.ExtendWith;

/** The contract of back ends, with most bases off the card, windowed witnesses, and affine rounds. */
@ExtendWith(EmulatedDriver.class)
class StreamedBackendTest extends ComputingContract {
    @Override
    protected Backend open() {
        TestCard.require();
        return TestCard.backend(TestCard.NO_HEADROOM, TestCard.cutSmall(20_000, OptionalInt.of(1)));
    }
}
