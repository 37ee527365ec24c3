package cuzk4j.engine.host;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/**
 * What this process may use.
 *
 * @param memoryBytes the host's memory, or the cgroup's limit if that is lower
 * @param cores the CPUs that the process may run on, or its CPU quota if that is lower
 */
public record HostLimits(long memoryBytes, int cores) {
    public static HostLimits detect() {
        long host =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new HostLimits(
                Math.min(host, CgroupMemory.limit(Path.of("/")).orElse(host)),
                Runtime.getRuntime().availableProcessors());
    }

    /** The budget called {@code auto}: all memory less the margin, which on a small host is cut to a quarter of it. */
    public long autoBudget(long safetyMargin) {
        return memoryBytes - Math.min(safetyMargin, memoryBytes / 4);
    }

    /** The threads to use for a configured count, where 0 means all. */
    public int threads(int configured) {
        return configured == 0 ? cores : Math.min(configured, cores);
    }
}
