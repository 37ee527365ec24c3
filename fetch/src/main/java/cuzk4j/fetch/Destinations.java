package cuzk4j.fetch;

import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.support.FilePaths;
import cuzk4j.support.IoText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The directories in which a daemon seeks parameter files, and the choice of one to write to.
 *
 * @param chosen whether the user has named the first, which then takes every download
 */
record Destinations(List<Path> directories, boolean chosen) {
    /** As of {@code /var/tmp}: Curio, as whichever user, needs to add its lock and files of its own, and cannot remove ours. */
    private static final int SHARED_MODE = 01777;

    /** Those up to one, since a file in a later one would be hidden by a damaged file in that one. */
    Destinations upTo(Path directory) {
        return new Destinations(directories.subList(0, directories.indexOf(directory) + 1), chosen);
    }

    /**
     * Makes it if need be. One that exists comes before a new one: it is where this host keeps its parameters. On a host
     * that has none, it is the last, where Curio and Lotus look too.
     */
    Path writable() {
        List<Path> candidates = chosen ? List.of(directories.getFirst()) : directories;
        Path directory = Stream.concat(candidates.stream().filter(Files::isDirectory), candidates.reversed().stream())
                .filter(candidate -> Files.isWritable(nearestExisting(candidate)))
                .findFirst()
                .orElse(candidates.getFirst());
        String problem = "cannot write to " + directory + ": ";
        String remedy = ". Run the command as a user who can, or name another directory with --params.";
        Path existing = nearestExisting(directory);
        if (!Files.exists(existing)) {
            throw new CommandFailure(problem + existing + " is a link to nowhere. Is its disk mounted?");
        }
        try {
            Files.createDirectories(directory);
            if (!chosen && !existing.equals(directory)) {
                Files.setAttribute(directory, "unix:mode", SHARED_MODE);
            }
            if (!Files.isWritable(directory)) {
                throw new CommandFailure(problem + "it is read-only for this user" + remedy);
            }
            return directory;
        } catch (IOException e) {
            throw new CommandFailure(problem + IoText.reason(e) + remedy, e);
        }
    }

    /**
     * Where the bytes of a file belong. A link to a file of the same name, as on a larger disk, is followed and so stays.
     * Any other link is replaced, since anybody may have made it.
     */
    static Path behindLink(Path file) throws IOException {
        if (!Files.isSymbolicLink(file)) {
            return file;
        }
        Path linked = Files.exists(file) ? file.toRealPath() : file.resolveSibling(Files.readSymbolicLink(file));
        if (!Objects.equals(linked.getFileName(), file.getFileName())) {
            return file;
        }
        if (!Files.isWritable(FilePaths.directoryOf(linked))) {
            throw new CommandFailure("%s is a link into %s, which is missing or read-only"
                    .formatted(file, FilePaths.directoryOf(linked)));
        }
        return linked;
    }

    private static Path nearestExisting(Path path) {
        return Files.exists(path, LinkOption.NOFOLLOW_LINKS) ? path : nearestExisting(FilePaths.directoryOf(path));
    }
}
