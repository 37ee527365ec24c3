package cuzk4j.math.ffi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProcessorTest {
    @Test
    void adxMustBeAmongTheFlags() {
        assertThat(Processor.problem("processor\t: 0\nflags\t\t: fpu bmi2 adx smap\n"))
                .isEmpty();
        assertThat(Processor.problem("flags\t\t: fpu adx\n")).isEmpty();
        assertThat(Processor.problem("model name\t: an adx lookalike\nflags\t\t: fpu avx2 bmi2\n"))
                .hasValueSatisfying(line -> assertThat(line).contains("ADX").hasLineCount(1));
    }
}
