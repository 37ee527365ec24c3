package cuzk4j.fetch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.support.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * Sees one file through. It grows under another name, where a later run resumes it, and gets its own name only once
 * its digest is right, so a daemon that watches the directory never sees a part of it.
 *
 * <p>A wrong digest does not say which bytes are wrong. So the bytes of earlier runs stay, while each gateway in turn is
 * asked for the whole file under a second name.
 */
final class Download {

    private final PublishedFile file;
    private final Path target;
    private final Path part;
    private final Path secondPart;
    private final List<Gateway> gateways;
    private final FetchPace pace;
    private final PrintWriter err;

    Download(PublishedFile file, Path target, List<Gateway> gateways, FetchPace pace, PrintWriter err) {
        this.file = file;
        this.target = target;
        this.part = Path.of(target + ParameterStore.PART);
        this.secondPart = Path.of(target + ".again" + ParameterStore.PART);
        this.gateways = gateways;
        this.pace = pace;
        this.err = err;
    }

    /** What earlier runs have fetched. */
    long keptBytes() {
        return (Files.exists(secondPart) ? secondPart : part).toFile().length();
    }

    void run(Leftover leftover) throws IOException, InterruptedException {
        try (FileChannel out = open(part)) {
            if (out.tryLock() == null) {
                throw new CommandFailure("another process is downloading " + part);
            }
            try {
                if (Files.exists(secondPart) || !resume(out, leftover)) {
                    fetchFromEachAlone(out.size());
                }
            } finally {
                if (out.size() == 0) {
                    Files.deleteIfExists(part);
                }
            }
        }
    }

    /** Returns false if the digest is wrong, and another source may do better. */
    private boolean resume(FileChannel out, Leftover leftover) throws IOException, InterruptedException {
        long kept = out.size();
        new PieceTransfer(file, gateways, leftover, pace, err, out).run();
        if (file.matches(part, err)) {
            publish(part);
            return true;
        }
        out.truncate(kept);
        if (kept == 0 && leftover.bytes() == 0 && gateways.size() == 1) {
            throw wrongDigest(gateways);
        }
        err.println(file.label() + " has a wrong digest, so it is downloaded again, from one gateway at a time");
        return false;
    }

    private void fetchFromEachAlone(long keptBytes) throws IOException, InterruptedException {
        long free =
                Files.getFileStore(part).getUsableSpace() + secondPart.toFile().length();
        if (free < file.bytes()) {
            throw new CommandFailure(
                    "%s may be damaged, and a second copy needs %s, but %s are free. Delete it (%s), and run the command again."
                            .formatted(part, Units.bytes(file.bytes()), Units.bytes(free), Units.bytes(keptBytes)));
        }
        CommandFailure failure = wrongDigest(gateways);
        for (Gateway gateway : gateways) {
            try {
                if (fetchAlone(gateway)) {
                    publish(secondPart);
                    Files.delete(part);
                    return;
                }
                err.println(wrongDigest(List.of(gateway)).getMessage());
                Files.delete(secondPart);
            } catch (CommandFailure undelivered) {
                failure = undelivered;
            }
        }
        throw failure;
    }

    private boolean fetchAlone(Gateway gateway) throws IOException, InterruptedException {
        try (FileChannel out = open(secondPart)) {
            new PieceTransfer(file, List.of(gateway), Leftover.NOTHING, pace, err, out).run();
        }
        return file.matches(secondPart, err);
    }

    private CommandFailure wrongDigest(List<Gateway> senders) {
        return new CommandFailure("what %s sent does not have the published digest of %s, and was deleted"
                .formatted(senders.size() == 1 ? senders.getFirst() : "each gateway", file.name()));
    }

    /** The file is public, and the daemon and Curio run as other users, so the umask does not count. */
    private void publish(Path whole) throws IOException {
        Files.move(whole, target, ATOMIC_MOVE);
        try {
            Files.getFileAttributeView(target, PosixFileAttributeView.class, NOFOLLOW_LINKS)
                    .setPermissions(PosixFilePermissions.fromString("rw-r--r--"));
        } catch (FileSystemException _) {
            // Some mounts fix the modes themselves.
        }
    }

    /** The directory may be one that every user can write to, so a link in it must not steer what root writes. */
    private static FileChannel open(Path path) throws IOException {
        return FileChannel.open(path, CREATE, WRITE, NOFOLLOW_LINKS);
    }
}
