package cuzk4j.groth16.prepare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.support.FilePaths;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder that holds a derivation's work files and its journal, which says how far it has come. While it is open, no
 * other process can work on the same folder or result.
 */
final class WorkFolder implements AutoCloseable {
    /** It changes with the format, the steps, their units and the work files. Other versions' work is begun again. */
    private static final int VERSION = 2;

    private static final String JOURNAL = "journal";

    /**
     * How far a derivation has come.
     *
     * @param keepsG which of a {@link Derivation}'s two orders is followed
     * @param units how many are done, of all steps together
     */
    record Journal(boolean keepsG, int units) {}

    private final Path folder;
    private final Path target;
    private final String subject;
    private final List<FileChannel> locks = new ArrayList<>();

    WorkFolder(Path parent, Path target, VerifyingKey key) {
        this.folder = parent.resolve(target.getFileName() + ".work");
        this.target = target;
        this.subject = "cuzk4j prepare " + VERSION + "\n" + PreparedFile.identity(key) + "\n"
                + target.toAbsolutePath().normalize() + "\n";
        try {
            for (Path owned : List.of(target, folder)) {
                lock(lockOf(owned));
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    Path path() {
        return folder;
    }

    /** What the journal says. There is nothing to resume if it is for another result, or the draft is gone. */
    Optional<Journal> resume() {
        Path journal = folder.resolve(JOURNAL);
        if (!Files.exists(journal) || !Files.exists(PreparedWriter.draftOf(target))) {
            return Optional.empty();
        }
        try {
            Matcher text = Pattern.compile(Pattern.quote(subject) + "keeps G: (true|false)\nunits: (\\d{1,9})\n")
                    .matcher(new String(Files.readAllBytes(journal), UTF_8));
            return text.matches()
                    ? Optional.of(new Journal(Boolean.parseBoolean(text.group(1)), Integer.parseInt(text.group(2))))
                    : Optional.empty();
        } catch (IOException e) {
            throw ParameterException.of("read", journal, e);
        }
    }

    void record(Journal state) {
        Path journal = folder.resolve(JOURNAL);
        String text = subject + "keeps G: " + state.keepsG() + "\nunits: " + state.units() + "\n";
        try {
            PendingFile.save(journal, text.getBytes(UTF_8));
        } catch (IOException e) {
            throw ParameterException.of("write", journal, e);
        }
    }

    /** The length of the work files, holes included. */
    long bytes() {
        return files().stream().mapToLong(file -> file.toFile().length()).sum();
    }

    /** Deletes the journal, the work files and the draft. */
    void clear() {
        delete(folder.resolve(JOURNAL));
        files().forEach(WorkFolder::delete);
        delete(folder);
        delete(PreparedWriter.draftOf(target));
    }

    static void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw ParameterException.of("delete", path, e);
        }
    }

    @Override
    public void close() {
        List<Path> owned = List.of(target, folder);
        for (int i = 0; i < locks.size(); i++) {
            try (FileChannel _ = locks.get(i)) {
                Files.deleteIfExists(lockOf(owned.get(i)));
            } catch (IOException e) {
                throw ParameterException.of("delete", lockOf(owned.get(i)), e);
            }
        }
    }

    private static Path lockOf(Path owned) {
        return owned.resolveSibling(owned.getFileName() + ".lock");
    }

    private void lock(Path path) {
        try {
            Files.createDirectories(FilePaths.directoryOf(path));
            FileChannel channel = FileChannel.open(path, CREATE, WRITE);
            if (!tryLock(channel)) {
                channel.close();
                throw ParameterException.in(target, "is being prepared by another process");
            }
            locks.add(channel);
        } catch (IOException e) {
            throw ParameterException.of("write to", FilePaths.directoryOf(path), e);
        }
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    private List<Path> files() {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        } catch (IOException e) {
            throw ParameterException.of("read", folder, e);
        }
    }
}
