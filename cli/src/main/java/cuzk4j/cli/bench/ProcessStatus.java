package cuzk4j.cli.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the kernel says of this process: VmRSS, VmHWM and its threads, the driver's among them. */
public record ProcessStatus(long residentBytes, long peakResidentBytes, long threads) {
    public static ProcessStatus now() {
        try {
            List<String> lines = Files.readAllLines(Path.of("/proc/self/status"));
            return new ProcessStatus(
                    number(lines, "VmRSS:") << 10, number(lines, "VmHWM:") << 10, number(lines, "Threads:"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Zero if there is no such line: gVisor has no VmHWM. */
    private static long number(List<String> lines, String key) {
        return lines.stream()
                .filter(line -> line.startsWith(key))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
