package cuzk4j.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.contract.ComputingContract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The contract of back ends, with every base on the card. */
@ExtendWith(EmulatedDriver.class)
class CudaBackendTest extends ComputingContract {
    @Override
    protected Backend open() {
        TestCard.require();
        return TestCard.backend(TestCard.NO_HEADROOM, Limits.DEFAULT);
    }

    @Test
    void aCapBelowTheUrgentLaneIsRefusedAtTheStart() {
        TestCard.require();
        assertThatThrownBy(() -> TestCard.backend(new CudaOptions(512 << 20, 0), Limits.DEFAULT))
                .isInstanceOfSatisfying(
                        InsufficientMemoryException.class,
                        e -> assertThat(e.isTransient()).isFalse());
    }

    @Test
    void aMissingCardIsNamed() {
        TestCard.require();
        assertThatThrownBy(() -> new CudaBackend(99, CudaOptions.DEFAULT, new PinnedCache()))
                .isInstanceOf(DeviceException.class)
                .hasMessageContaining("no card 99");
    }
}
