package cuzk4j.engine.host;

import com.sun.management.OperatingSystemMXBean;
import cuzk4j.support.SystemMemory;
import cuzk4j.support.Units;
import java.lang.management.ManagementFactory;

/**
 * What this process may use.
 *
 * @param memoryBytes the host's memory, or a cgroup's hard or soft limit if that is lower
 * @param cores the CPUs that the process may run on, or its CPU quota if that is lower
 * @param cgroup whether the memory is a cgroup's limit
 */
public record HostLimits(long memoryBytes, int cores, boolean cgroup) {
    /** A host with no cgroup limit. */
    public HostLimits(long memoryBytes, int cores) {
        this(memoryBytes, cores, false);
    }

    public static HostLimits detect() {
        // The JVM's figure heeds the process's own cgroup, but not those above it.
        long seen =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        long limit = SystemMemory.HERE.cgroupLimit().orElse(Long.MAX_VALUE);
        return new HostLimits(Math.min(seen, limit), Runtime.getRuntime().availableProcessors(), limit <= seen);
    }

    /** The budget called {@code auto}: all memory less the margin, which on a small host is cut to a quarter of it. */
    public long autoBudget(long safetyMargin) {
        return memoryBytes - Math.min(safetyMargin, memoryBytes / 4);
    }

    /** Where {@link #autoBudget} came from, as a phrase for the operator. */
    public String autoBudgetSource(long safetyMargin) {
        return "%s %s less a margin of %s"
                .formatted(
                        cgroup ? "the cgroup's limit of" : "the host's",
                        Units.bytes(memoryBytes),
                        Units.bytes(memoryBytes - autoBudget(safetyMargin)));
    }

    /** The threads to use for a configured count, where 0 means all. */
    public int threads(int configured) {
        return configured == 0 ? cores : Math.min(configured, cores);
    }
}
