package cuzk4j.cuda.compile;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds compiled kernels: those that came with the package, those compiled earlier, or else new ones. */
public final class KernelCache {
    private static final Logger LOG = LoggerFactory.getLogger(KernelCache.class);

    private KernelCache() {}

    public static byte[] cubin(KernelSources sources, int architecture) {
        for (Path directory : directories()) {
            // A cubin runs on later minor versions of its architecture.
            for (int built = architecture; built / 10 == architecture / 10; built--) {
                Path file = directory.resolve(sources.cubinName(built));
                if (Files.isReadable(file)) {
                    return read(file);
                }
            }
        }
        LOG.info("Compiling {} for sm_{}; later starts reuse it", sources.mainFile(), architecture);
        byte[] cubin = Nvrtc.find().compile(sources, architecture);
        try {
            KernelCompiler.save(cubin, cacheDirectory().resolve(sources.cubinName(architecture)));
        } catch (IOException e) {
            LOG.warn("Cannot keep compiled kernels in {}: {}", cacheDirectory(), e.toString());
        }
        return cubin;
    }

    private static List<Path> directories() {
        List<Path> directories = new ArrayList<>();
        String packaged = System.getProperty("cuzk4j.kernels");
        if (packaged != null) {
            directories.add(Path.of(packaged));
        }
        directories.add(cacheDirectory());
        return directories;
    }

    private static Path cacheDirectory() {
        String base = Objects.requireNonNullElse(
                System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache");
        return Path.of(base, "cuzk4j", "kernels");
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }
}
