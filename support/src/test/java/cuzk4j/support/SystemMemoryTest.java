package cuzk4j.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemMemoryTest {
    private static final long GIB = 1L << 30;

    @TempDir
    Path root;

    private void write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text + "\n");
    }

    @Test
    void inVersionTwoASliceLimitsItsServices() throws IOException {
        write("proc/self/cgroup", "0::/provers.slice/cuzk4j.service");
        write("sys/fs/cgroup/provers.slice/cuzk4j.service/memory.max", "max");
        assertThat(new SystemMemory(root).cgroupLimit()).isEmpty();

        write("sys/fs/cgroup/provers.slice/memory.max", "17179869184");
        assertThat(new SystemMemory(root).cgroupLimit()).hasValue(16L << 30);
    }

    @Test
    void inVersionOneTheLowestLimitOnThePathCounts() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/a/b\n0::/");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
        write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1024");
        write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "8589934592");
        write("sys/fs/cgroup/memory/a/b/memory.limit_in_bytes", "4294967296");
        assertThat(new SystemMemory(root).cgroupLimit()).hasValue(4L << 30);
    }

    @Test
    void aContainerFindsItsLimitAtTheTopOfTheMount() throws IOException {
        write("proc/self/cgroup", "4:memory:/docker/0123abcd");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4294967296");
        assertThat(new SystemMemory(root).cgroupLimit()).hasValue(4L << 30);
    }

    @Test
    void aSoftLimitCountsInBothVersions() throws IOException {
        write("proc/self/cgroup", "0::/a");
        write("sys/fs/cgroup/a/memory.max", "" + 32 * GIB);
        write("sys/fs/cgroup/a/memory.high", "" + 20 * GIB);
        assertThat(new SystemMemory(root).cgroupLimit()).hasValue(20 * GIB);

        write("proc/self/cgroup", "4:memory:/a");
        write("sys/fs/cgroup/memory/memory.soft_limit_in_bytes", "0");
        write("sys/fs/cgroup/memory/a/memory.soft_limit_in_bytes", "" + 18 * GIB);
        assertThat(new SystemMemory(root).cgroupLimit()).hasValue(18 * GIB);
    }

    @Test
    void idleMemoryLeavesOutMappedFilesAndAnEighthOfTheHost() throws IOException {
        writeHost(100, 56);
        assertThat(new SystemMemory(root).idleBytes()).isEqualTo((100 - 56 - 32) * GIB);

        writeHost(20, 0);
        assertThat(new SystemMemory(root).idleBytes()).isEqualTo(-12 * GIB);
    }

    @Test
    void aSliceThatIsSharedWithSealingCanRunShortOnAnIdleHost() throws IOException {
        writeHost(200, 0);
        write("proc/self/cgroup", "0::/curio.slice/cuzk4j.service");
        write("sys/fs/cgroup/curio.slice/memory.high", "" + 64 * GIB);
        write("sys/fs/cgroup/curio.slice/memory.current", "" + 60 * GIB);
        write(
                "sys/fs/cgroup/curio.slice/memory.stat",
                "anon 5\nfile_mapped %d\ninactive_file %d\nactive_file %d".formatted(GIB, 4 * GIB, 6 * GIB));
        assertThat(new SystemMemory(root).idleBytes()).isEqualTo((4 + 9 - 8) * GIB);

        write("proc/self/cgroup", "4:memory:/a");
        write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "" + 8 * GIB);
        write("sys/fs/cgroup/memory/a/memory.usage_in_bytes", "" + 8 * GIB);
        write(
                "sys/fs/cgroup/memory/a/memory.stat",
                "inactive_file 0\ntotal_mapped_file 0\ntotal_inactive_file %d".formatted(GIB));
        assertThat(new SystemMemory(root).idleBytes()).isEqualTo(-GIB);
    }

    private void writeHost(long availableGib, long mappedGib) throws IOException {
        write(
                "proc/meminfo",
                "MemTotal:   %d kB\nMemAvailable:  %d kB\nMapped: %d kB\nHugePages_Total:       0"
                        .formatted(256L << 20, availableGib << 20, mappedGib << 20));
    }

    @Test
    void withoutCgroupsThereIsNoLimit() {
        assertThat(new SystemMemory(root).cgroupLimit()).isEmpty();
    }
}
