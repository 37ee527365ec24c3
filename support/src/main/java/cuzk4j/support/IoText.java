package cuzk4j.support;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** An {@link IOException} in words. The JDK's commonest ones carry a path and no reason. */
public final class IoText {
    private IoText() {}

    /** For a sentence that names the file already: "permission denied". */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            case NotDirectoryException _ -> "not a directory";
            case DirectoryNotEmptyException _ -> "the directory is not empty";
            case FileAlreadyExistsException e -> e.getFile() + " is in the way";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> failure.getMessage() == null ? failure.toString() : failure.getMessage();
        };
    }

    /** With the file, if the failure knows it: "/etc/cuzk.toml: permission denied". */
    public static String describe(IOException failure) {
        return failure instanceof FileSystemException e
                        && e.getFile() != null
                        && !(e instanceof FileAlreadyExistsException)
                ? e.getFile() + ": " + reason(e)
                : reason(failure);
    }
}
