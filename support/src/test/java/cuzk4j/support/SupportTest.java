package cuzk4j.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SupportTest {
    @TempDir
    Path directory;

    @Test
    void textKeepsItsLettersAndLosesItsControls() {
        assertThat(Text.oneLine("é\n\033[2J" + Character.toString(0x202e) + "$1"))
                .isEqualTo("é\\u000a\\u001b[2J\\u202e$1");
    }

    @Test
    void aFailureNamesItsFileOnce() {
        Path absent = directory.resolve("absent");
        assertThatIOException().isThrownBy(() -> Files.size(absent)).satisfies(failure -> {
            assertThat(IoText.reason(failure)).isEqualTo("no such file or directory");
            assertThat(IoText.describe(failure)).isEqualTo(absent + ": no such file or directory");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "relative"})
    void anUnusableCacheVariableCountsAsUnset(String value) {
        assertThat(CacheDirectory.locate("x", Map.of("XDG_CACHE_HOME", value, "HOME", directory.toString())::get))
                .contains(directory.resolve(".cache/cuzk4j/x"));
        assertThat(CacheDirectory.locate("x", Map.of("XDG_CACHE_HOME", value, "HOME", "/nonexistent")::get))
                .isEmpty();
    }

    @Test
    void anAbandonedFileLeavesTheOlderOneAndNothingElse() throws IOException {
        Path target = Files.writeString(directory.resolve("file"), "old");
        try (PendingFile file = PendingFile.begin(target, 1)) {
            file.write(0, MemorySegment.ofArray(new byte[1]));
        }
        assertThat(directory.toFile().list()).containsExactly("file");
        assertThat(target).hasContent("old");
    }

    @Test
    void aPrivateFileStaysPrivateUnderItsName() throws IOException {
        Path target = directory.resolve("new/file");
        try (PendingFile file = PendingFile.beginPrivate(target)) {
            Files.writeString(file.temporary(), "new");
            file.commit();
        }
        assertThat(target).hasContent("new");
        assertThat(Files.getPosixFilePermissions(target)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aFileThatCannotFitIsNotBegun() {
        assertThatIOException()
                .isThrownBy(() -> PendingFile.begin(directory.resolve("file"), Long.MAX_VALUE))
                .withMessageContaining("its disk has");
        assertThat(directory).isEmptyDirectory();
    }
}
