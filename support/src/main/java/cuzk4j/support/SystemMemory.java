package cuzk4j.support;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What Linux says about the memory of the host, and of this process's cgroup and those above it, such as a systemd
 * slice.
 *
 * @param root the root of the file system
 */
public record SystemMemory(Path root) {
    public static final SystemMemory HERE = new SystemMemory(Path.of("/"));

    /** One part in so many of the host, and of each cgroup, never counts as idle: a process may grow into it at once. */
    private static final int RESERVE_PARTS = 8;

    private static final long LEAST_RESERVE = 2L << 30;
    private static final Pattern ENTRY = Pattern.compile("(\\w+):?\\s+(\\d{1,18})\\b");

    /** The names of a cgroup's files, and of the lines of its {@code memory.stat}. */
    private enum CgroupVersion {
        V1("memory.limit_in_bytes", "memory.soft_limit_in_bytes", "memory.usage_in_bytes", "total_", "mapped_file"),
        V2("memory.max", "memory.high", "memory.current", "", "file_mapped");

        private final String hardLimit;
        private final String softLimit;
        private final String usage;
        private final String statPrefix;
        private final String mapped;

        CgroupVersion(String hardLimit, String softLimit, String usage, String statPrefix, String mapped) {
            this.hardLimit = hardLimit;
            this.softLimit = softLimit;
            this.usage = usage;
            this.statPrefix = statPrefix;
            this.mapped = mapped;
        }
    }

    private record Cgroup(Path directory, CgroupVersion version) {
        /** A soft limit of zero only asks that this cgroup be reclaimed first. */
        OptionalLong limit() {
            return LongStream.concat(number(version.hardLimit), number(version.softLimit))
                    .filter(bytes -> bytes > 0)
                    .min();
        }

        long idleBytes(long limit) {
            Map<String, Long> stat = table(directory.resolve("memory.stat"));
            long cached = stat.getOrDefault(version.statPrefix + "active_file", 0L)
                    + stat.getOrDefault(version.statPrefix + "inactive_file", 0L);
            long mapped = stat.getOrDefault(version.statPrefix + version.mapped, 0L);
            return limit - number(version.usage).sum() + Math.max(0, cached - mapped) - reserve(limit);
        }

        private LongStream number(String file) {
            return lines(directory.resolve(file)).stream()
                    .filter(value -> !value.equals("max"))
                    .mapToLong(Long::parseLong);
        }
    }

    /** The lowest limit, hard or soft, of any of the cgroups. */
    public OptionalLong cgroupLimit() {
        return cgroups().flatMapToLong(cgroup -> cgroup.limit().stream()).min();
    }

    /**
     * How much more this process may take without any other noticing: memory that is free, or that caches files which
     * nobody has mapped, less a reserve. It is negative when the host or a cgroup has begun to use its reserve.
     */
    public long idleBytes() {
        Map<String, Long> host = table(root.resolve("proc/meminfo"));
        long total = host.getOrDefault("MemTotal", 0L) << 10;
        long available = (host.getOrDefault("MemAvailable", 0L) - host.getOrDefault("Mapped", 0L)) << 10;
        return cgroups()
                .flatMapToLong(cgroup ->
                        cgroup.limit().stream().filter(limit -> limit < total).map(cgroup::idleBytes))
                .reduce(available - reserve(total), Math::min);
    }

    /** The figures of {@code /proc/self/status}, with sizes in KiB. Empty if descriptors have run out. */
    public Map<String, Long> ownStatus() {
        return table(root.resolve("proc/self/status"));
    }

    private static long reserve(long bytes) {
        return Math.max(LEAST_RESERVE, bytes / RESERVE_PARTS);
    }

    /** Version 2 has one hierarchy, which lists no controllers. */
    private Stream<Cgroup> cgroups() {
        Path mount = root.resolve("sys/fs/cgroup");
        return lines(root.resolve("proc/self/cgroup")).stream()
                .map(line -> line.split(":", 3))
                .flatMap(fields -> switch (fields[1]) {
                    case "" -> upward(mount, fields[2], CgroupVersion.V2);
                    case "memory" -> upward(mount.resolve("memory"), fields[2], CgroupVersion.V1);
                    default -> Stream.empty();
                });
    }

    /** A container may see its own cgroup as the top of the mount, so some of these directories may not exist. */
    private static Stream<Cgroup> upward(Path mount, String cgroup, CgroupVersion version) {
        return Stream.iterate(Path.of(cgroup), Objects::nonNull, Path::getParent)
                .map(level -> new Cgroup(Path.of(mount.toString(), level.toString()), version));
    }

    /** Reads lines of a name and a number. */
    private static Map<String, Long> table(Path file) {
        Map<String, Long> values = new HashMap<>();
        for (String line : lines(file)) {
            Matcher entry = ENTRY.matcher(line);
            if (entry.lookingAt()) {
                values.put(entry.group(1), Long.parseLong(entry.group(2)));
            }
        }
        return values;
    }

    /** A process's name may be any bytes, which {@link Files#readAllLines} would refuse. */
    private static List<String> lines(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        } catch (IOException absent) {
            return List.of();
        }
    }
}
