package cuzk4j.server.socket;

import cuzk4j.support.IoText;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file of a Unix socket on which this process listens.
 *
 * @param inode null if the file was gone before this process started
 */
record SocketFile(Path path, @Nullable Object inode) {
    private static final Logger LOG = LoggerFactory.getLogger(SocketFile.class);
    private static final int S_IFMT = 0xf000;
    private static final int S_IFSOCK = 0xc000;

    /** Returns null if this process cannot see the path, as in a container that was handed the socket. */
    static @Nullable SocketFile inherited(Path path) {
        try {
            return new SocketFile(path, inodeAt(path));
        } catch (NoSuchFileException e) {
            return Files.isDirectory(path.resolveSibling(".")) ? new SocketFile(path, null) : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** Whether the path still leads to our socket. Call it while ours is open, so that its inode is not reused. */
    boolean isInPlace() {
        try {
            return inodeAt(path).equals(inode);
        } catch (IOException e) {
            return false;
        }
    }

    /** Makes the directory, and removes a socket that nobody listens on. Anything else at the path is left alone. */
    static void clearPath(Path path) throws IOException {
        try {
            Path directory = path.toAbsolutePath().getParent();
            if (directory != null && !Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                requireStale(path);
                Files.delete(path);
                LOG.info("replaced the stale socket {}", path);
            }
        } catch (AccessDeniedException e) {
            throw new IOException("no permission to write " + e.getFile() + "; choose another daemon.listen", e);
        }
    }

    /** Lets only the owner and the group connect to the socket that was just bound. */
    static SocketFile restrict(Path path) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw----"));
        return new SocketFile(path, inodeAt(path));
    }

    /** Spares a successor's socket at the same path. */
    void remove() {
        try {
            if (isInPlace()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            LOG.warn("cannot remove the socket {}: {}", path, IoText.reason(e));
        }
    }

    private static void requireStale(Path path) throws IOException {
        int mode = (int) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
        if ((mode & S_IFMT) != S_IFSOCK) {
            throw new IOException("that path exists and is not a socket");
        }
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(path)).close();
        } catch (ConnectException refused) {
            return;
        }
        throw new IOException("the socket is in use by another process");
    }

    private static Object inodeAt(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }
}
