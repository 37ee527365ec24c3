package cuzk4j.cuda.compile;

import cuzk4j.support.CacheDirectory;
import cuzk4j.support.IoText;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds compiled kernels: those that came with the package, those compiled earlier, or else new ones. */
public final class KernelCache {
    private static final Logger LOG = LoggerFactory.getLogger(KernelCache.class);
    private static final String CACHE = "kernels";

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
        CacheDirectory.locate(CACHE)
                .ifPresent(directory -> keep(cubin, directory.resolve(sources.cubinName(architecture))));
        return cubin;
    }

    private static List<Path> directories() {
        List<Path> directories = new ArrayList<>();
        String packaged = System.getProperty("cuzk4j.kernels");
        if (packaged != null) {
            directories.add(Path.of(packaged));
        }
        CacheDirectory.locate(CACHE).ifPresent(directories::add);
        return directories;
    }

    private static void keep(byte[] cubin, Path file) {
        try {
            PendingFile.save(file, cubin);
        } catch (IOException e) {
            LOG.warn("Cannot keep compiled kernels in {}: {}", file.getParent(), IoText.reason(e));
        }
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }
}
