package cuzk4j.cuda;

import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.contract.ComputingContract;
import java.util.OptionalInt;

/** The contract of back ends, with most bases off the card, windowed witnesses, and affine rounds. */
class StreamedBackendTest extends ComputingContract {
    @Override
    protected Backend open() {
        TestCard.require();
        return new CudaBackend(0, TestCard.NO_HEADROOM, TestCard.cutSmall(20_000, OptionalInt.of(1)));
    }
}
