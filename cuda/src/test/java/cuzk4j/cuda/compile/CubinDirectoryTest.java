package cuzk4j.cuda.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CubinDirectoryTest {
    private static final KernelSources SOURCES = KernelSources.of("ntt");

    @TempDir
    Path directory;

    @Test
    void eachDriverGetsTheLatestCompilerThatItCanLoad() throws IOException {
        Path older = add(SOURCES, 80, "12.8");
        Path newer = add(SOURCES, 80, "13.0");
        assertThat(find(80, "11.8")).isEmpty();
        assertThat(find(80, "12.0")).contains(older);
        assertThat(find(80, "12.9")).contains(older);
        assertThat(find(80, "13.0")).contains(newer);
        assertThat(find(80, "14.1")).contains(newer);
    }

    @Test
    void aCubinServesLaterCardsOfItsMajorVersionOnly() throws IOException {
        Path first = add(SOURCES, 80, "12.8");
        Path nearest = add(SOURCES, 86, "12.8");
        assertThat(find(80, "12.2")).contains(first);
        assertThat(find(89, "12.2")).contains(nearest);
        assertThat(find(75, "12.2")).isEmpty();
        assertThat(find(90, "12.2")).isEmpty();
    }

    @Test
    void cubinsOfOtherSourcesAndOfAnUnknownCompilerArePassedOver() throws IOException {
        add(KernelSources.of("ntt", name -> KernelSources.resource(name) + " "), 80, "13.0");
        Path current = add(SOURCES, 80, "12.8");
        Files.createFile(Path.of(current.toString().replace("-nvrtc12.8", "")));
        assertThat(find(80, "13.0")).contains(current);
        Files.delete(current);
        assertThat(find(80, "13.0")).isEmpty();
    }

    @Test
    void aMissingDirectoryHoldsNothing() {
        assertThat(new CubinDirectory(directory.resolve("absent")).find(SOURCES, 80, _ -> true))
                .isEmpty();
    }

    private Path add(KernelSources sources, int architecture, String compiler) throws IOException {
        return Files.createFile(directory.resolve(sources.cubinName(architecture, CudaVersion.parse(compiler))));
    }

    private Optional<Path> find(int architecture, String driver) {
        return new CubinDirectory(directory).find(SOURCES, architecture, CudaVersion.parse(driver)::loadsCubinsOf);
    }
}
