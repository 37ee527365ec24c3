package cuzk4j.cuda.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.cuda.compile.KernelSources;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class KernelDeclarationTest {
    private static final Region SOMEWHERE = new Region(4096, 64);
    private static final KernelDeclaration DECODE = KernelDeclaration.in(KernelSources.of("g2")).stream()
            .filter(kernel -> kernel.name().equals("decodeG2"))
            .findFirst()
            .orElseThrow();

    @Test
    void everyKernelOfEveryModuleIsRead() {
        for (String module : KernelSources.MODULES) {
            KernelSources sources = KernelSources.of(module);
            long lines = Pattern.compile("^KERNEL\\(", Pattern.MULTILINE)
                    .matcher(String.join("\n", sources.files().values()))
                    .results()
                    .count();
            List<KernelDeclaration> kernels = KernelDeclaration.in(sources);

            assertThat(kernels).as(module).hasSize((int) lines).isNotEmpty();
            assertThat(kernels.stream().flatMap(kernel -> kernel.parameters().stream()))
                    .allMatch(parameter -> parameter.type().matches(".+\\*|u32|i32|u64"));
        }
    }

    @Test
    void rightArgumentsBecomeTheirValues() {
        assertThat(DECODE.threads()).isEqualTo(128);
        assertThat(DECODE.values(SOMEWHERE, 3, 0xffff_ffffL, Region.NONE)).containsExactly(4096, 3, 0xffff_ffffL, 0);
    }

    @Test
    void aWrongNumberOfArgumentsNamesTheKernel() {
        assertThatThrownBy(() -> DECODE.values(SOMEWHERE, 3, 0))
                .hasMessage("The kernel decodeG2 takes 4 arguments, but was given 3");
        assertThatThrownBy(() -> DECODE.values(SOMEWHERE, 3, 0, SOMEWHERE, 1)).hasMessageEndingWith("given 5");
    }

    @Test
    void aWrongTypeNamesTheParameter() {
        assertThatThrownBy(() -> DECODE.values(SOMEWHERE, 3, 0, 7))
                .hasMessage("The kernel decodeG2 takes firstBad as u32 *, but was given 7");
        for (Object wrong : List.of(SOMEWHERE, -1, 1L << 32, 1.5, true)) {
            assertThatThrownBy(() -> DECODE.values(SOMEWHERE, wrong, 0, SOMEWHERE))
                    .hasMessageStartingWith("The kernel decodeG2 takes count as u32");
        }
    }
}
