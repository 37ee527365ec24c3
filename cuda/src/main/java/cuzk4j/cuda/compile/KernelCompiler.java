package cuzk4j.cuda.compile;

import cuzk4j.math.Workers;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Compiles the kernels ahead of time: {@code KernelCompiler DIRECTORY [ARCHITECTURE...]}. */
public final class KernelCompiler {
    /** A cubin also runs on later cards of its major version, so these cover sm_75 to sm_121. */
    static final List<Integer> ARCHITECTURES = List.of(75, 80, 90, 100, 120);

    private KernelCompiler() {}

    /** Skips what the directory already holds. */
    public static void main(String[] arguments) {
        if (arguments.length == 0) {
            System.err.println("Usage: KernelCompiler DIRECTORY [ARCHITECTURE...], by default " + ARCHITECTURES);
            System.exit(2);
        }
        List<Integer> architectures = arguments.length == 1
                ? ARCHITECTURES
                : Arrays.stream(arguments).skip(1).map(Integer::valueOf).toList();
        int modules = KernelSources.MODULES.size();
        Workers.common().forEach(architectures.size() * modules, i -> {
            KernelSources sources = KernelSources.of(KernelSources.MODULES.get(i % modules));
            int architecture = architectures.get(i / modules);
            Path file = Path.of(arguments[0], sources.cubinName(architecture));
            if (!Files.exists(file)) {
                try {
                    PendingFile.save(file, Nvrtc.find().compile(sources, architecture));
                } catch (IOException e) {
                    throw new UncheckedIOException("Cannot write " + file, e);
                }
            }
            System.out.println(file);
        });
    }
}
