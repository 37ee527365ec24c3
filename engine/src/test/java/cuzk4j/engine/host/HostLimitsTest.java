package cuzk4j.engine.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HostLimitsTest {
    private static final long GIB = 1L << 30;

    @Test
    void theMarginNeverTakesMoreThanAQuarter() {
        assertThat(new HostLimits(64 * GIB, 4).autoBudget(5 * GIB)).isEqualTo(59 * GIB);
        assertThat(new HostLimits(4 * GIB, 4).autoBudget(5 * GIB)).isEqualTo(3 * GIB);
    }

    @Test
    void threadsObeyTheSettingAndTheQuota() {
        HostLimits limits = new HostLimits(GIB, 4);
        assertThat(limits.threads(0)).isEqualTo(4);
        assertThat(limits.threads(2)).isEqualTo(2);
        assertThat(limits.threads(96)).isEqualTo(4);
    }
}
