package cuzk4j.engine.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads a process's memory limit, which may be set on its own cgroup or on any above it, such as a systemd slice. */
final class CgroupMemory {
    private CgroupMemory() {}

    /** The lowest limit, with {@code root} as the root of the file system. */
    static OptionalLong limit(Path root) {
        Path mount = root.resolve("sys/fs/cgroup");
        return lines(root.resolve("proc/self/cgroup")).stream()
                .map(line -> line.split(":", 3))
                .flatMapToLong(fields -> limits(mount, fields[1], fields[2]))
                .min();
    }

    /** Version 2 has one hierarchy, which lists no controllers. */
    private static LongStream limits(Path mount, String controllers, String group) {
        if (controllers.isEmpty()) {
            return upward(mount, group, "memory.max");
        }
        return controllers.equals("memory")
                ? upward(mount.resolve("memory"), group, "memory.limit_in_bytes")
                : LongStream.empty();
    }

    /** A container may see its own group as the top of the mount, so missing levels are passed over. */
    private static LongStream upward(Path mount, String group, String file) {
        return Stream.iterate(Path.of(group), Objects::nonNull, Path::getParent)
                .flatMap(level -> lines(Path.of(mount.toString(), level.toString(), file)).stream())
                .filter(value -> !value.equals("max"))
                .mapToLong(Long::parseLong);
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException absent) {
            return List.of();
        }
    }
}
