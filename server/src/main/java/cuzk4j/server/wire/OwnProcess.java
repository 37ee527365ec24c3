package cuzk4j.server.wire;

import cuzk.control.v1.ProcessReport;
import cuzk4j.support.SystemMemory;
import java.util.Map;

/** What the kernel says of this process, the driver's memory and threads included. */
public final class OwnProcess {
    private OwnProcess() {}

    /** What is not reported is zero: gVisor has no VmHWM. */
    public static ProcessReport report() {
        Map<String, Long> status = SystemMemory.HERE.ownStatus();
        return ProcessReport.newBuilder()
                .setPid(ProcessHandle.current().pid())
                .setResidentBytes(status.getOrDefault("VmRSS", 0L) << 10)
                .setPeakResidentBytes(status.getOrDefault("VmHWM", 0L) << 10)
                .setThreads(status.getOrDefault("Threads", 0L).intValue())
                .build();
    }
}
