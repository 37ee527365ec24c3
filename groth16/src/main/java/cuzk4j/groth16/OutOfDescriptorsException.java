package cuzk4j.groth16;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;

/** A file could not be opened because no file descriptors are left. That says nothing about the file. */
public final class OutOfDescriptorsException extends UncheckedIOException {
    private OutOfDescriptorsException(IOException cause) {
        super(
                "no file descriptors are left: close idle connections, or raise the limit (LimitNOFILE, or ulimit -n)",
                cause);
    }

    /** Present if no file can be opened now. */
    public static Optional<OutOfDescriptorsException> probe() {
        try (FileChannel _ = FileChannel.open(Path.of("/dev/null"))) {
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(new OutOfDescriptorsException(e));
        }
    }

    /** Present if that is why a call failed. Java hides the error's number, and its text follows the host's locale. */
    static Optional<OutOfDescriptorsException> behind(IOException failure) {
        return String.valueOf(failure.getMessage()).contains("Too many open files")
                ? Optional.of(new OutOfDescriptorsException(failure))
                : probe();
    }
}
