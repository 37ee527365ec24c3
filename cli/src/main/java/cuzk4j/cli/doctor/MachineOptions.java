package cuzk4j.cli.doctor;

import cuzk4j.command.options.Converters;
import cuzk4j.engine.host.HostLimits;
import cuzk4j.server.config.Quantities;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A machine that is not at hand. */
final class MachineOptions {
    @Option(
            names = "--card-memory",
            paramLabel = "SIZE",
            converter = Memory.class,
            description = "Plan for a card of this size, such as 24GB, and check nothing of this host.")
    @Nullable
    Long cardBytes;

    @Option(
            names = "--host-memory",
            paramLabel = "SIZE",
            converter = Memory.class,
            description = "With --card-memory: the memory that the daemon may have (default: this host's).")
    @Nullable
    Long hostBytes;

    @Option(
            names = "--disk-speed",
            paramLabel = "SIZE",
            converter = Speed.class,
            description = "What the parameters' disk reads, such as 3GB/s, if it is not at hand.")
    @Nullable
    Long diskSpeed;

    HostLimits host() {
        HostLimits here = HostLimits.detect();
        return hostBytes == null ? here : new HostLimits(hostBytes, here.cores());
    }

    /** Memory is sold in powers of two, whichever way the unit is written. */
    static final class Memory extends Converters.Parsing<Long> {
        Memory() {
            super(text -> withUnit(text.replaceFirst("(?i)([kmgt])i?b?\\s*$", "$1iB")));
        }
    }

    static final class Speed extends Converters.Parsing<Long> {
        Speed() {
            super(text -> withUnit(text.replaceFirst("/s\\s*$", "")));
        }
    }

    private static long withUnit(String text) {
        long bytes = Quantities.bytes(text);
        if (bytes < 1 << 20) {
            throw new IllegalArgumentException("'" + text + "' is less than 1 MiB; write its unit, as in 24GB");
        }
        return bytes;
    }
}
