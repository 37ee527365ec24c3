package cuzk4j.cuda.compile;

import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.math.Workers;
import cuzk4j.support.IoText;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Compiles the kernels ahead of time, and fails if one passes the {@link KernelLimits}: {@code KernelCompiler DIRECTORY
 * NVRTC_VERSION [ARCHITECTURE...]}.
 */
public final class KernelCompiler {
    /** A cubin also runs on later cards of its major version, so these cover sm_75 to sm_121. */
    static final List<Integer> ARCHITECTURES = List.of(75, 80, 90, 100, 120);

    private KernelCompiler() {}

    /** What the directory already holds is only checked. */
    public static void main(String[] arguments) {
        if (arguments.length < 2) {
            System.err.println(
                    "Usage: KernelCompiler DIRECTORY NVRTC_VERSION [ARCHITECTURE...], by default " + ARCHITECTURES);
            System.exit(2);
        }
        try {
            List<Integer> named =
                    Arrays.stream(arguments).skip(2).map(Integer::valueOf).toList();
            compile(Path.of(arguments[0]), CudaVersion.parse(arguments[1]), named.isEmpty() ? ARCHITECTURES : named);
        } catch (DeviceException | IllegalArgumentException | UncheckedIOException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static void compile(Path directory, CudaVersion compiler, List<Integer> architectures) {
        Set<String> violations = new ConcurrentSkipListSet<>();
        int modules = KernelSources.MODULES.size();
        Workers.common().forEach(architectures.size() * modules, i -> {
            KernelSources sources = KernelSources.of(KernelSources.MODULES.get(i % modules));
            int architecture = architectures.get(i / modules);
            Path file = directory.resolve(sources.cubinName(architecture, compiler));
            if (!Files.exists(file)) {
                Nvrtc nvrtc = Nvrtc.find(compiler::equals).orElseThrow(() -> Nvrtc.missing(compiler.toString()));
                try {
                    PendingFile.save(file, nvrtc.compile(sources, architecture));
                } catch (IOException e) {
                    throw new UncheckedIOException("Cannot write " + file + ": " + IoText.reason(e), e);
                }
            }
            violations.addAll(KernelLimits.violations(
                    sources.module(), architecture, new Cubin(KernelCache.read(file)).kernels()));
            System.out.println(file);
        });
        if (!violations.isEmpty()) {
            throw new IllegalArgumentException(String.join("\n", violations));
        }
    }
}
