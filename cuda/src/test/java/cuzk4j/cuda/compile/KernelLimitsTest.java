package cuzk4j.cuda.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelLimitsTest {
    /** It takes 2,000 bytes of stack in a function that it calls, and all the shared memory that there is. */
    private static final String DEEP = """
            __noinline__ int pick(int *from) {
              volatile int table[500];
              for (int i = 0; i < from[0]; i++) table[from[i]] = i;
              return table[from[1]];
            }
            extern "C" __global__ void __launch_bounds__(192, 1) deep(int *values) {
              __shared__ int all[12288];
              all[values[threadIdx.x]] = pick(values);
              __syncthreads();
              values[threadIdx.x] = all[threadIdx.x];
            }
            """;

    @ParameterizedTest
    @ValueSource(ints = {75, 80, 90, 100, 120})
    void aDeepStackIsFoundInTheCubinOfEachArchitecture(int architecture) {
        Optional<Nvrtc> nvrtc = Nvrtc.find(version -> version.compareTo(new CudaVersion(12, 8)) >= 0);
        assumeTrue(nvrtc.isPresent(), "it needs NVRTC 12.8 or later");
        List<Cubin.Resources> kernels =
                new Cubin(nvrtc.orElseThrow().compile(KernelSources.of("deep", _ -> DEEP), architecture)).kernels();

        assertThat(kernels).singleElement().satisfies(kernel -> {
            assertThat(kernel.threads()).isEqualTo(192);
            assertThat(kernel.registers()).isBetween(4, 255);
            assertThat(kernel.stackBytes()).isBetween(2000L, 2048L);
            assertThat(kernel.sharedBytes()).isEqualTo(architecture < 90 ? 49_152 : 50_176);
        });
        assertThat(KernelLimits.violations("g1", architecture, kernels))
                .singleElement()
                .asString()
                .matches("deep for sm_" + architecture + " needs 20.. bytes of stack, and the limit is 1536");
        assertThat(KernelLimits.violations(KernelSources.PREPARE, architecture, kernels))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "75, 256, 255, 49156, 49156 bytes of shared memory",
        "90, 256, 255, 50180, 49156 bytes of shared memory",
        "80, 1056, 32, 0, 1056 threads",
        "80, 1024, 65, 0, 73728 registers",
        "120, 288, 200, 0, 76800 registers"
    })
    void aBlockThatNoCardCanRunIsNamed(int architecture, int threads, int registers, int shared, String need) {
        Cubin.Resources kernel = new Cubin.Resources("wide", threads, registers, 1536, shared);
        assertThat(KernelLimits.violations("g1", architecture, List.of(kernel)))
                .singleElement()
                .asString()
                .contains(need);
    }
}
