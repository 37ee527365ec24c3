package cuzk4j.engine.params;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What can be learnt of a file without reading it. If that is unchanged, so is the verdict on the file. */
record Stamp(Path path, long bytes, long modifiedNanos, long inode, boolean readable) {
    static Stamp of(Path path) {
        try {
            Map<String, Object> found = Files.readAttributes(path, "unix:size,lastModifiedTime,ino");
            return new Stamp(
                    path,
                    (Long) requireNonNull(found.get("size")),
                    ((FileTime) requireNonNull(found.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS),
                    (Long) requireNonNull(found.get("ino")),
                    Files.isReadable(path));
        } catch (IOException unreadable) {
            return new Stamp(path, 0, 0, 0, false);
        }
    }
}
