package cuzk4j.cli.doctor;

import cuzk4j.cli.terminal.CommandFailure;
import cuzk4j.cli.terminal.Units;
import cuzk4j.engine.host.HostLimits;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.math.curve.G1;
import cuzk4j.server.config.Address;
import cuzk4j.server.config.Config;
import io.netty.channel.epoll.Epoll;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the daemon needs of the host, apart from its cards. */
final class HostChecks {
    private HostChecks() {}

    static void run(Config config, Findings findings) {
        HostLimits host = HostLimits.detect();
        EngineConfig engine = config.engine();
        String memory = "%s within this process's limits, a budget of %s, %s of it for witnesses and parameters"
                .formatted(
                        Units.bytes(host.memoryBytes()),
                        Units.bytes(engine.memoryBudget()),
                        Units.bytes(engine.workingBytes()));
        if (engine.memoryBudget() > host.memoryBytes()) {
            findings.fault("memory", memory, "lower memory.total_budget, or set it to \"auto\"");
        } else {
            findings.ok("memory", memory);
        }
        findings.check("limits", "mount /proc", HostChecks::limits);
        findings.check("processor", "install libstdc++6; an x86 processor must be Broadwell, Zen or later", () -> {
            G1.GENERATOR.twice();
            return "%d cores, %d of them in use".formatted(host.cores(), engine.threads());
        });
        findings.check("temp files", "point TMPDIR at a directory that is writable and not mounted noexec", () -> {
            String directory = System.getProperty("java.io.tmpdir");
            if (!Epoll.isAvailable()) {
                throw new CommandFailure("the network library cannot be unpacked into " + directory + " and loaded");
            }
            return directory;
        });
        if (config.listen() instanceof Address.Unix socket && !canCreate(socket.path())) {
            findings.warning(
                    "listen",
                    "this user cannot create " + socket.path() + ": use the socket unit, or change daemon.listen");
        }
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

    private static boolean canCreate(Path file) {
        Path directory = file.toAbsolutePath().getParent();
        return directory != null && (Files.exists(directory) ? Files.isWritable(directory) : canCreate(directory));
    }
}
