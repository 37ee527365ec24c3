package cuzk4j.engine.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CgroupMemoryTest {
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
        assertThat(CgroupMemory.limit(root)).isEmpty();

        write("sys/fs/cgroup/provers.slice/memory.max", "17179869184");
        assertThat(CgroupMemory.limit(root)).hasValue(16L << 30);
    }

    @Test
    void inVersionOneTheLowestLimitOnThePathCounts() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/a/b\n0::/");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
        write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1024");
        write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "8589934592");
        write("sys/fs/cgroup/memory/a/b/memory.limit_in_bytes", "4294967296");
        assertThat(CgroupMemory.limit(root)).hasValue(4L << 30);
    }

    @Test
    void aContainerFindsItsLimitAtTheTopOfTheMount() throws IOException {
        write("proc/self/cgroup", "4:memory:/docker/0123abcd");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4294967296");
        assertThat(CgroupMemory.limit(root)).hasValue(4L << 30);
    }

    @Test
    void withoutCgroupsThereIsNoLimit() {
        assertThat(CgroupMemory.limit(root)).isEmpty();
    }
}
