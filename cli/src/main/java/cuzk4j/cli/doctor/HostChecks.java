package cuzk4j.cli.doctor;

import cuzk4j.engine.host.HostLimits;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.math.curve.G1;
import cuzk4j.math.ffi.Processor;
import cuzk4j.protocol.NativeTransport;
import cuzk4j.server.config.Config;
import cuzk4j.support.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the daemon needs of the host, apart from its cards and its socket. */
final class HostChecks {
    private HostChecks() {}

    /** Keys and proofs cannot be looked at unless this passes. */
    static boolean processor(Findings findings) {
        Optional<String> problem = Processor.problem();
        if (problem.isPresent()) {
            String[] causeAndRemedy = problem.get().split(": ", 2);
            findings.fault("processor", causeAndRemedy[0], causeAndRemedy[causeAndRemedy.length - 1]);
            return false;
        }
        return findings.check("processor", "install libstdc++6", () -> {
            G1.GENERATOR.twice();
            return HostLimits.detect().cores() + " cores, with the instructions that we need";
        });
    }

    static void memory(Config config, Findings findings) {
        EngineConfig engine = config.engine();
        long hostBytes = config.host().memoryBytes();
        String budget = "a budget of %s (%s), %s of it for witnesses and parameters"
                .formatted(
                        Units.bytes(engine.memoryBudget()),
                        engine.get(Setting.BUDGET_SOURCE),
                        Units.bytes(engine.workingBytes()));
        if (engine.memoryBudget() > hostBytes) {
            findings.fault(
                    "memory",
                    budget + ", but there is only " + Units.bytes(hostBytes),
                    "set memory.total_budget = \"auto\"");
        } else {
            findings.ok("memory", budget);
        }
    }

    static void run(Config config, Deployment deployment, Findings findings) {
        memory(config, findings);
        findings.check("limits", "mount /proc", HostChecks::limits);
        findings.check("temp files", "correct TMPDIR", () -> {
            NativeTransport.require();
            return System.getProperty("java.io.tmpdir");
        });
        output("logging.trace_file", config.monitor().traceFile(), deployment, findings);
        output("logging.failed_requests", config.monitor().failedRequests(), deployment, findings);
    }

    /** The driver pins memory itself, so the limit on locked memory is shown but not judged. */
    private static String limits() throws IOException {
        String locked =
                Files.readString(Path.of("/proc/self/limits")).replaceFirst("(?s).*Max locked memory +(\\w+).*", "$1");
        return "heap %s, locked memory %s"
                .formatted(
                        Units.bytes(Runtime.getRuntime().maxMemory()),
                        locked.matches("\\d{1,18}") ? Units.bytes(Long.parseLong(locked)) : "unlimited");
    }

    private static void output(String key, @Nullable Path path, Deployment deployment, Findings findings) {
        if (path != null && !deployment.canWrite(path)) {
            findings.warning(
                    "output",
                    deployment.daemon().name() + " cannot write " + path,
                    "set " + key + " to a path "
                            + (deployment.service() ? "under /var/lib/cuzk4j" : "that this user can write"));
        }
    }
}
