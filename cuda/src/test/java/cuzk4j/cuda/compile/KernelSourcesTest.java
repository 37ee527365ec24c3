package cuzk4j.cuda.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class KernelSourcesTest {
    @Test
    void editingAnySourceOrHeaderInvalidatesTheBuild() throws IOException {
        Path kernels = Path.of(System.getProperty("cuzk4j.root"), "cuda/src/main/resources/cuzk4j/cuda/kernels");
        List<String> built = cubinNames(KernelSources::resource);
        try (var files = Files.list(kernels)) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .isNotEmpty()
                    .allSatisfy(edited -> assertThat(
                                    cubinNames(name -> KernelSources.resource(name) + (name.equals(edited) ? " " : "")))
                            .as(edited)
                            .isNotEqualTo(built));
        }
    }

    @Test
    void aModuleHoldsTheHeadersOfItsHeaders() {
        assertThat(KernelSources.of("g2").files()).containsKeys("g2.cu", "group.cuh", "curve.cuh", "ptx.cuh");
    }

    private static List<String> cubinNames(UnaryOperator<String> reader) {
        return KernelSources.MODULES.stream()
                .map(module -> KernelSources.of(module, reader).cubinName(90, new CudaVersion(12, 8)))
                .toList();
    }
}
