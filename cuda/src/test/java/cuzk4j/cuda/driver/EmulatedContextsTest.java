package cuzk4j.cuda.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.cuda.EmulatedDriver;
import cuzk4j.cuda.TestCard;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The tests on two emulated cards show something only if the emulator objects to the wrong context. */
@ExtendWith(EmulatedDriver.class)
class EmulatedContextsTest {
    @Test
    void nothingOfOneCardWorksUnderTheContextOfAnother() {
        EmulatedDriver.require();
        try (TestCard first = new TestCard(0);
                TestCard second = new TestCard(1)) {
            first.card.makeCurrent();
            Region foreign = first.memory.allocate(1024);
            CudaEvent foreignEvent = new CudaEvent();
            Kernel foreignKernel = first.card.kernel("recodeScalars");
            second.card.makeCurrent();
            Region own = second.memory.allocate(1024);
            Stream stream = second.card.compute();

            stream.fill(own, 0);
            second.card.launch("recodeScalars", 1, own, 1);
            assertThat(stream.readInt(own)).isZero();
            for (Runnable misuse : List.<Runnable>of(
                    () -> stream.fill(foreign, 0),
                    () -> stream.readInt(foreign),
                    () -> stream.write(stream.read(own), foreign),
                    () -> first.card.compute().fill(own, 0),
                    () -> stream.record(foreignEvent),
                    () -> stream.waitFor(foreignEvent),
                    () -> stream.launch(foreignKernel, 1, own, 1),
                    () -> second.card.launch("recodeScalars", 1, foreign, 1),
                    () -> CompletableFuture.runAsync(stream::synchronize, Thread.ofPlatform()::start)
                            .join())) {
                assertThatThrownBy(misuse::run).hasMessageContaining("CUDA_ERROR_INVALID_CONTEXT");
                assertThat(EmulatedDriver.takeMisuses()).isOne();
            }

            foreignEvent.close();
            assertThat(EmulatedDriver.takeMisuses())
                    .as("a call whose status is ignored")
                    .isOne();
            first.card.makeCurrent();
            foreignEvent.close();
        }
    }
}
