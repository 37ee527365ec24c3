package cuzk4j.cuda.compile;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A directory that may hold the cubins of several compilers, architectures and versions of the sources. */
record CubinDirectory(Path path) {
    private static final Pattern COMPILER = Pattern.compile("-nvrtc(\\d{1,3}\\.\\d{1,3})\\.cubin$");

    /** The best cubin for a card: that of the latest accepted compiler, and then of the nearest architecture. */
    Optional<Path> find(KernelSources sources, int architecture, Predicate<CudaVersion> accepted) {
        return compilers()
                .filter(accepted)
                .sorted(Comparator.reverseOrder())
                .flatMap(compiler -> runOn(architecture).map(built -> path.resolve(sources.cubinName(built, compiler))))
                .filter(Files::isReadable)
                .findFirst();
    }

    /** A cubin runs on later minor versions of its architecture. */
    private static Stream<Integer> runOn(int architecture) {
        return Stream.iterate(architecture, built -> built / 10 == architecture / 10, built -> built - 1);
    }

    private Stream<CudaVersion> compilers() {
        return Stream.of(Objects.requireNonNullElse(path.toFile().listFiles(), new File[0]))
                .map(file -> COMPILER.matcher(file.getName()))
                .filter(Matcher::find)
                .map(match -> CudaVersion.parse(match.group(1)))
                .distinct();
    }
}
