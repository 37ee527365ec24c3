package cuzk4j.math.ffi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class LibcTest {
    @TempDir
    Path directory;

    @Test
    void readsAndMapsAFile() throws IOException {
        int descriptor = Libc.open(Files.write(directory.resolve("file"), new byte[] {1, 2, 3}), Libc.O_RDONLY);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = Libc.calloc(4, arena);
            assertThat(Libc.pread(descriptor, buffer, 1)).isEqualTo(2);
            assertThat(buffer.toArray(JAVA_BYTE)).containsExactly(2, 3, 0, 0);
            assertThat(Libc.pread(descriptor, buffer, 1L << 33)).isZero();

            MemorySegment mapped = Libc.mmap(3, Libc.PROT_READ, Libc.MAP_PRIVATE, descriptor, 0);
            assertThat(Libc.madvise(mapped, 0 /* MADV_NORMAL */)).isTrue();
            assertThat(Libc.madvise(mapped, -5)).isFalse();
            assertThat(mapped.toArray(JAVA_BYTE)).containsExactly(1, 2, 3);
            Libc.munmap(mapped);
        } finally {
            Libc.close(descriptor);
        }
    }

    @Test
    void aFailureCarriesItsErrno() {
        assertErrno(2, "open", () -> Libc.open(directory.resolve("absent"), Libc.O_RDONLY));
        assertErrno(9, "pread", () -> Libc.pread(-1, Arena.ofAuto().allocate(1), 0));
        assertErrno(
                12, "mmap", () -> Libc.mmap(1L << 60, Libc.PROT_READ, Libc.MAP_PRIVATE | Libc.MAP_ANONYMOUS, -1, 0));
        assertErrno(12, "calloc", () -> Libc.calloc(1L << 60, Arena.ofAuto()));
    }

    @Test
    void onlyTheCallingThreadLosesPriority() throws Exception {
        int before = niceness();
        FutureTask<Integer> lowered = new FutureTask<>(() -> Libc.lowerThreadPriority() ? niceness() : 0);
        Thread.ofPlatform().start(lowered);
        assertThat(lowered.get()).isEqualTo(19);
        assertThat(niceness()).isEqualTo(before);
    }

    private static int niceness() throws IOException {
        String status = Files.readString(Path.of("/proc/thread-self/stat"));
        return Integer.parseInt(status.substring(status.lastIndexOf(')') + 2).split(" ", -1)[16]);
    }

    private static void assertErrno(int number, String function, ThrowingCallable call) {
        assertThatExceptionOfType(Libc.Errno.class)
                .isThrownBy(call)
                .withMessageEndingWith("(" + function + ")")
                .satisfies(failure -> assertThat(failure.number()).isEqualTo(number));
    }
}
