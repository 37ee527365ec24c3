package cuzk4j.cli.fetch;

import cuzk4j.cli.terminal.Progress;
import cuzk4j.filecoin.params.ParameterManifest;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Downloads published files into the first of some directories, unless one of them has the file whole already. */
final class ParameterFetcher {
    private static final Duration PAUSE = Duration.ofSeconds(3);

    private final URI gateway;
    private final List<Path> directories;
    private final PrintWriter out;
    private final PrintWriter err;

    /** The gateway must end in a slash. */
    ParameterFetcher(URI gateway, List<Path> directories, PrintWriter out, PrintWriter err) {
        this.gateway = gateway;
        this.directories = directories;
        this.out = out;
        this.err = err;
    }

    /** Messages call the file {@code label}, since its own name has 150 characters. */
    void fetch(String label, ParameterManifest.Entry entry) throws IOException, InterruptedException {
        for (Path directory : directories) {
            Path file = directory.resolve(entry.fileName());
            if (Files.isReadable(file) && !isBeingFetchedByCurio(file) && matches(label, file, entry)) {
                out.println(label + ": already in " + directory);
                return;
            }
        }
        Path target = Files.createDirectories(directories.getFirst()).resolve(entry.fileName());
        if (isBeingFetchedByCurio(target)) {
            throw new IOException(
                    "aria2c is downloading %s. Let it finish or, if it has stopped, delete the .aria2 file beside it."
                            .formatted(target));
        }
        Download download = new Download(gateway.resolve(entry.cid()), target, PAUSE);
        download.run(err, label, file -> matches(label, file, entry));
        out.println(label + ": downloaded to " + directories.getFirst());
    }

    private static boolean isBeingFetchedByCurio(Path file) {
        return Files.exists(file.resolveSibling(file.getFileName() + ".aria2"));
    }

    private boolean matches(String label, Path file, ParameterManifest.Entry entry) throws IOException {
        double bytes = (double) Files.size(file);
        try (Progress progress = Progress.start(err, "checking the digest of " + label)) {
            return ParameterManifest.digest(file, done -> progress.fraction(done / bytes))
                    .equals(entry.digest());
        }
    }
}
