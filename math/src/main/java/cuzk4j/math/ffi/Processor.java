package cuzk4j.math.ffi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Whether this host can run our build of blst, which would otherwise die of an illegal instruction. */
public final class Processor {
    private Processor() {}

    /** One sentence for the operator, or empty if all is well. It loads no native code. */
    public static Optional<String> problem() {
        if (!System.getProperty("os.name").equals("Linux")
                || !System.getProperty("os.arch").equals("amd64")) {
            return Optional.empty();
        }
        Path description = Path.of(System.getProperty("cuzk4j.cpuinfo", "/proc/cpuinfo"));
        try {
            return problem(Files.readString(description));
        } catch (IOException _) {
            return Optional.of("cannot read " + description + " to learn what this processor can do: mount /proc");
        }
    }

    /** Call this before starting threads, each of which would otherwise fail with a stack trace of its own. */
    public static void require() {
        problem().ifPresent(problem -> {
            throw new UnsatisfiedLinkError(problem);
        });
    }

    static Optional<String> problem(String cpuinfo) {
        boolean adx = cpuinfo.lines()
                .filter(line -> line.startsWith("flags"))
                .anyMatch(line -> List.of(line.split(" ", -1)).contains("adx"));
        return adx
                ? Optional.empty()
                : Optional.of("this processor lacks the ADX instructions: use Intel Broadwell, AMD Zen or later,"
                        + " and give a virtual machine its host's processor type");
    }
}
