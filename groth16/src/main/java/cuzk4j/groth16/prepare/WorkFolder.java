package cuzk4j.groth16.prepare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.PreparedWriter;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The folder that holds a derivation's work files and its journal, which says how far it has come. While it is open, no
 * other process can work on the same folder or result.
 */
final class WorkFolder implements AutoCloseable {
    /** It changes with the steps, their units and the work files. Work of another version is begun again. */
    private static final int VERSION = 1;

    private static final String JOURNAL = "journal";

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

    /** How many units are done. Work that is not for this result, or that has lost its draft, is deleted. */
    int resume() {
        Path journal = folder.resolve(JOURNAL);
        try {
            String text = Files.exists(journal) ? new String(Files.readAllBytes(journal), UTF_8) : "";
            String units = text.startsWith(subject) ? text.substring(subject.length()) : "";
            if (units.matches("\\d{1,9}") && Files.exists(PreparedWriter.draftOf(target))) {
                return Integer.parseInt(units);
            }
        } catch (IOException e) {
            throw ParameterException.of("read", journal, e);
        }
        clear();
        return 0;
    }

    void record(int units) {
        Path journal = folder.resolve(JOURNAL);
        try {
            PendingFile.save(journal, (subject + units).getBytes(UTF_8));
        } catch (IOException e) {
            throw ParameterException.of("write", journal, e);
        }
    }

    /**
     * Fails unless the disks have room, counting what an earlier run has taken.
     *
     * @param together the most that the result and the work files take at one time
     */
    void requireRoom(long result, long work, long together) {
        Path resultFolder = parentOf(target);
        Path workParent = parentOf(folder);
        long draftHeld = size(PreparedWriter.draftOf(target));
        long workHeld = files().stream().mapToLong(WorkFolder::size).sum();
        if (store(resultFolder).equals(store(workParent))) {
            requireRoom(resultFolder, together - draftHeld - workHeld, "the prepared key and its work files");
        } else {
            requireRoom(resultFolder, result - draftHeld, "the prepared key");
            requireRoom(workParent, work - workHeld, "the work files");
        }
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
            Files.createDirectories(parentOf(path));
            FileChannel channel = FileChannel.open(path, CREATE, WRITE);
            if (!tryLock(channel)) {
                channel.close();
                throw ParameterException.in(target, "is being prepared by another process");
            }
            locks.add(channel);
        } catch (IOException e) {
            throw ParameterException.of("write to", parentOf(path), e);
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

    private static void requireRoom(Path directory, long bytes, String what) {
        try {
            long free = store(directory).getUsableSpace();
            if (free < bytes) {
                throw ParameterException.in(
                        directory,
                        "has %d MiB free, but %s would take %d MiB"
                                .formatted(free >> 20, what, Math.ceilDiv(bytes, 1 << 20)));
            }
        } catch (IOException e) {
            throw ParameterException.of("read", directory, e);
        }
    }

    private static FileStore store(Path directory) {
        try {
            return Files.getFileStore(directory);
        } catch (IOException e) {
            throw ParameterException.of("read", directory, e);
        }
    }

    private static long size(Path file) {
        return file.toFile().length();
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.toAbsolutePath().getParent());
    }
}
