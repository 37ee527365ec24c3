package cuzk4j.cuda.compile;

import cuzk4j.support.CacheDirectory;
import cuzk4j.support.IoText;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds compiled kernels: those that came with the package, those compiled earlier, or else new ones. */
public final class KernelCache {
    private static final Logger LOG = LoggerFactory.getLogger(KernelCache.class);
    private static final String CACHE = "kernels";

    private KernelCache() {}

    /** A module for a card of this architecture, from a compiler whose work the driver can load. */
    public static byte[] cubin(KernelSources sources, int architecture, CudaVersion driver) {
        Optional<Path> packaged = Optional.ofNullable(System.getProperty("cuzk4j.kernels"))
                .flatMap(directory ->
                        new CubinDirectory(Path.of(directory)).find(sources, architecture, driver::loadsCubinsOf));
        if (packaged.isPresent()) {
            return read(packaged.get());
        }
        // A host that has a compiler gets that one's work. One that has none gets what an earlier one left.
        Optional<Nvrtc> found = Nvrtc.find(driver::loadsCubinsOf);
        Predicate<CudaVersion> accepted = found.isPresent() ? found.get().version()::equals : driver::loadsCubinsOf;
        Optional<Path> cache = CacheDirectory.locate(CACHE);
        Optional<Path> cached =
                cache.flatMap(directory -> new CubinDirectory(directory).find(sources, architecture, accepted));
        if (cached.isPresent()) {
            return read(cached.get());
        }
        Nvrtc nvrtc =
                found.orElseThrow(() -> Nvrtc.missing(driver.major() + " (the driver's version of CUDA) or older"));
        LOG.info(
                "Compiling {} for sm_{} with NVRTC {}; later starts reuse it",
                sources.mainFile(),
                architecture,
                nvrtc.version());
        byte[] cubin = nvrtc.compile(sources, architecture);
        cache.ifPresent(directory -> keep(cubin, directory.resolve(sources.cubinName(architecture, nvrtc.version()))));
        return cubin;
    }

    private static void keep(byte[] cubin, Path file) {
        try {
            PendingFile.save(file, cubin);
        } catch (IOException e) {
            LOG.warn("Cannot keep compiled kernels in {}: {}", file.getParent(), IoText.reason(e));
        }
    }

    static byte[] read(Path file) {
        LOG.debug("Loading {}", file);
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }
}
