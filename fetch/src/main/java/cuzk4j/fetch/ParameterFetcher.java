package cuzk4j.fetch;

import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.support.FilePaths;
import cuzk4j.support.IoText;
import cuzk4j.support.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds which files a daemon would lack, checks that all of them fit, and downloads them one after another. */
record ParameterFetcher(
        List<Gateway> gateways, Destinations destinations, FetchPace pace, PrintWriter out, PrintWriter err) {
    /** A running aria2c saves its notes once a minute. */
    private static final Duration ARIA2_SILENCE = Duration.ofMinutes(2);

    /**
     * A file to download.
     *
     * @param place where a daemon looks for it
     * @param target where its bytes go, which differs behind a link
     */
    private record Missing(PublishedFile file, Path place, Path target, Download download, Leftover leftover) {}

    void fetch(List<PublishedFile> files) throws IOException, InterruptedException {
        List<Missing> missing = new ArrayList<>();
        for (PublishedFile file : files) {
            survey(file).ifPresent(missing::add);
        }
        requireRoom(missing);
        for (Missing one : missing) {
            download(one);
        }
    }

    /** Looks at the directories as a daemon does: it takes the first file that seems whole, be its digest right or not. */
    private Optional<Missing> survey(PublishedFile file) throws IOException {
        for (Path directory : destinations.directories()) {
            Path path = directory.resolve(file.name());
            if (Files.isReadable(path) && Files.size(path) >= file.bytes() && !isMarked(path)) {
                if (file.matches(path, err)) {
                    out.println(file.label() + ": already in " + directory);
                    return Optional.empty();
                }
                err.println(file.label() + ": the file in " + directory + " is not the published one");
                return Optional.of(plan(file, destinations.upTo(directory), List.of(path)));
            }
        }
        return Optional.of(plan(file, destinations, List.of()));
    }

    private Missing plan(PublishedFile file, Destinations choices, List<Path> damaged) throws IOException {
        Path place = choices.writable().resolve(file.name());
        if (isMarked(place) && (isFresh(place) || isFresh(ParameterStore.downloadMark(place)))) {
            throw new CommandFailure(
                    "aria2c is downloading %s. Let it finish, or stop it and wait two minutes: this command then goes on from what it has."
                            .formatted(place));
        }
        Path target = Destinations.behindLink(place);
        Download download = new Download(file, target, gateways, pace, err);
        Leftover leftover =
                Leftover.best(file, destinations.directories(), damaged, download.keptBytes(), pace.pieceBytes());
        return new Missing(file, place, target, download, leftover);
    }

    /** A file that is replaced gives its room back, but only once the new one is whole. */
    private static void requireRoom(List<Missing> missing) throws IOException {
        Map<FileStore, Long> taken = new HashMap<>();
        Map<FileStore, Long> most = new HashMap<>();
        for (Missing one : missing) {
            FileStore disk = diskOf(one);
            long growth = Math.max(0, one.file().bytes() - one.download().keptBytes());
            most.merge(disk, taken.merge(disk, growth, Long::sum), Math::max);
            if (Files.isRegularFile(one.target(), LinkOption.NOFOLLOW_LINKS)) {
                taken.merge(
                        disk, -(isMarked(one.place()) ? one.leftover().bytes() : Files.size(one.target())), Long::sum);
            }
        }
        for (Missing one : missing) {
            FileStore disk = diskOf(one);
            long needed = most.getOrDefault(disk, 0L);
            if (needed > disk.getUsableSpace()) {
                throw new CommandFailure(
                        "the files need %s in %s, which has %s free. Make room, name another disk with --params, or fetch fewer --kinds."
                                .formatted(
                                        Units.bytes(needed),
                                        FilePaths.directoryOf(one.target()),
                                        Units.bytes(disk.getUsableSpace())));
            }
        }
    }

    private void download(Missing one) throws InterruptedException {
        String label = one.file().label();
        if (one.leftover().bytes() > 0) {
            err.println(label + ": copying " + Units.bytes(one.leftover().bytes()) + " from "
                    + one.leftover().path());
        }
        try {
            one.download().run(one.leftover());
            Files.deleteIfExists(ParameterStore.downloadMark(one.place()));
        } catch (IOException e) {
            throw new CommandFailure(
                    "cannot write %s to %s: %s".formatted(label, FilePaths.directoryOf(one.target()), IoText.reason(e)),
                    e);
        }
        out.println(label + ": downloaded to " + one.place().getParent());
    }

    private static FileStore diskOf(Missing one) throws IOException {
        return Files.getFileStore(FilePaths.directoryOf(one.target()));
    }

    private static boolean isMarked(Path file) {
        return Files.exists(ParameterStore.downloadMark(file));
    }

    private static boolean isFresh(Path file) {
        return Instant.ofEpochMilli(file.toFile().lastModified())
                .plus(ARIA2_SILENCE)
                .isAfter(Instant.now());
    }
}
