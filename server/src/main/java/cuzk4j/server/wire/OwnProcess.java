package cuzk4j.server.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import cuzk.control.v1.ProcessReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the kernel says of this process, the driver's memory and threads included. */
public final class OwnProcess {
    private OwnProcess() {}

    public static ProcessReport report() {
        ProcessReport.Builder report =
                ProcessReport.newBuilder().setPid(ProcessHandle.current().pid());
        try {
            List<String> lines = Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1);
            return report.setResidentBytes(number(lines, "VmRSS:") << 10)
                    .setPeakResidentBytes(number(lines, "VmHWM:") << 10)
                    .setThreads((int) number(lines, "Threads:"))
                    .build();
        } catch (IOException unreadable) {
            // The rest of a status is needed most when descriptors have run out.
            return report.build();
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
