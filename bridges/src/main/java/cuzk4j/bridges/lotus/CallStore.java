package cuzk4j.bridges.lotus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.protobuf.ByteString;
import cuzk4j.bridges.task.BadTaskException;
import cuzk4j.support.PendingFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state directory, with one file in {@code calls} for each call that the miner waits for. A {@code .json} file is
 * a {@link StoredCall}, and a {@code .refused} file is the reason why one was not kept. The name alone
 * identifies the call, so even a damaged file can be answered.
 */
final class CallStore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CallStore.class);

    /** Of the directory's layout. Each call's file says its own. */
    private static final String FORMAT = "1";

    private static final String REQUEST = ".json";
    private static final String REFUSAL = ".refused";
    private static final Pattern NAME = Pattern.compile("(?<kind>porep|snap)-(?<miner>\\d+)-(?<sector>\\d+)"
            + "-(?<id>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\\.(?:json|refused)");

    private final Path calls;
    private final FileChannel lock;

    private CallStore(Path calls, FileChannel lock) {
        this.calls = calls;
        this.lock = lock;
    }

    /** Makes the directory if need be, and keeps other workers out of it. */
    static CallStore open(Path directory) throws IOException {
        FileChannel lock = FileChannel.open(Files.createDirectories(directory).resolve("lock"), CREATE, WRITE);
        try {
            if (!take(lock)) {
                throw new LotusException("another lotus-worker uses " + directory + "; give each its own --state");
            }
            Path format = directory.resolve("format");
            if (Files.notExists(format)) {
                PendingFile.save(format, (FORMAT + "\n").getBytes(UTF_8));
            } else if (!Files.readString(format, ISO_8859_1).strip().equals(FORMAT)) {
                throw new LotusException(format + " does not say " + FORMAT
                        + ", the only format that this version reads; let the version that wrote it finish its calls");
            }
            Path calls = Files.createDirectories(directory.resolve("calls"));
            PendingFile.begin(calls.resolve("writable"), 0).close();
            sync(directory);
            return new CallStore(calls, lock);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** The calls that an earlier process left, oldest first. What it was still writing had no call id yet, and goes. */
    List<LotusCall> recover() throws IOException {
        List<LotusCall> found = new ArrayList<>();
        try (Stream<Path> files = Files.list(calls)) {
            for (Path file : files.sorted(
                            Comparator.comparingLong(file -> file.toFile().lastModified()))
                    .toList()) {
                String name = String.valueOf(file.getFileName());
                if (name.endsWith(".partial")) {
                    Files.delete(file);
                } else {
                    named(name).ifPresentOrElse(found::add, () -> LOG.warn("{} is no call, and is left alone", file));
                }
            }
        }
        return found.stream().distinct().toList();
    }

    void save(LotusCall call, ByteString request) throws IOException {
        write(file(call, REQUEST), StoredCall.of(request));
    }

    void saveRefusal(LotusCall call, String reason) throws IOException {
        write(file(call, REFUSAL), ByteString.copyFromUtf8(reason));
    }

    /** @throws BadTaskException if the call was refused, or its input is gone */
    ByteSource read(LotusCall call) throws IOException {
        if (Files.exists(file(call, REFUSAL))) {
            throw new BadTaskException(new String(Files.readAllBytes(file(call, REFUSAL)), UTF_8));
        }
        if (Files.notExists(file(call, REQUEST))) {
            throw new BadTaskException("the input was deleted from " + calls);
        }
        return MoreFiles.asByteSource(file(call, REQUEST));
    }

    /** A deletion that a crash undoes only has the call returned twice, which the miner allows. */
    void forget(LotusCall call) throws IOException {
        Files.deleteIfExists(file(call, REQUEST));
        Files.deleteIfExists(file(call, REFUSAL));
    }

    /** Throws unless a file of this size could be written. It tries beside the calls, whose folder stays as it is. */
    void requireRoom(long bytes) throws IOException {
        PendingFile.begin(calls.resolveSibling("writable"), bytes).close();
    }

    Path directory() {
        return calls;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private Path file(LotusCall call, String suffix) {
        return calls.resolve(call.name() + "-" + call.id() + suffix);
    }

    private void write(Path target, ByteString content) throws IOException {
        try (PendingFile file = PendingFile.begin(target, content.size())) {
            try (OutputStream out = Files.newOutputStream(file.temporary())) {
                content.newInput().transferTo(out);
            }
            file.commit();
        }
        sync(calls);
    }

    private static Optional<LotusCall> named(String name) {
        Matcher parts = NAME.matcher(name);
        try {
            return parts.matches()
                    ? Optional.of(new LotusCall(
                            parts.group("kind").equals(LotusTask.COMMIT.kind) ? LotusTask.COMMIT : LotusTask.UPDATE,
                            Long.parseUnsignedLong(parts.group("miner")),
                            Long.parseUnsignedLong(parts.group("sector")),
                            UUID.fromString(parts.group("id"))))
                    : Optional.empty();
        } catch (NumberFormatException _) {
            return Optional.empty();
        }
    }

    private static boolean take(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    /** A new name survives a loss of power only once its directory is on the disk. */
    private static void sync(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        }
    }
}
