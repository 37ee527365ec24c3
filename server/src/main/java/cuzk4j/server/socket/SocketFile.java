package cuzk4j.server.socket;

import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The file of a Unix socket that this process bound. */
final class SocketFile {
    private static final Logger LOG = LoggerFactory.getLogger(SocketFile.class);
    private static final int S_IFMT = 0xf000;
    private static final int S_IFSOCK = 0xc000;

    private final Path path;
    private final Object inode;

    private SocketFile(Path path) throws IOException {
        this.path = path;
        inode = inode(path);
    }

    /** Makes the directory, and removes a socket that nobody listens on. Anything else at the path is left alone. */
    static void makeRoom(Path path) throws IOException {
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
        return new SocketFile(path);
    }

    /** Spares a successor's socket at the same path. Call it while ours is open, so that its inode is not reused. */
    void remove() {
        try {
            if (Files.exists(path) && inode(path).equals(inode)) {
                Files.delete(path);
            }
        } catch (IOException e) {
            LOG.warn("cannot remove the socket {}: {}", path, e.toString());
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

    private static Object inode(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }
}
