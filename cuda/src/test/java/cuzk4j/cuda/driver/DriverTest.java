package cuzk4j.cuda.driver;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DriverTest {
    @Test
    void aDriverBefore525IsRefusedWithBothVersions() {
        assertThat(Driver.tooOld(11040))
                .contains(
                        "the NVIDIA driver is too old: it runs CUDA 11.4, and CUDA 12.0 (driver 525) or later is needed");
        assertThat(Driver.tooOld(12000)).isEmpty();
    }
}
