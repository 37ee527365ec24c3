package cuzk4j.checks.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The cuzk4j on the class path, as a process of its own in a working directory. */
record Program(Path directory) {
    static final Path ROOT = Path.of(System.getProperty("cuzk4j.root"));

    record Outcome(int status, String out, String err) {}

    /** The arguments are split at spaces. */
    Outcome run(String arguments) throws IOException, InterruptedException {
        Path out = directory.resolve("stdout");
        Path err = directory.resolve("stderr");
        Process process = command(arguments)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        return new Outcome(await(process), Files.readString(out), Files.readString(err));
    }

    String succeed(String arguments) throws IOException, InterruptedException {
        Outcome outcome = run(arguments);
        if (outcome.status() != 0) {
            throw new AssertionError("cuzk4j " + arguments + " gave " + outcome);
        }
        return outcome.out();
    }

    ProcessBuilder command(String arguments) {
        List<String> words = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "@" + ROOT.resolve("packaging/jvm.options"),
                "-XX:TieredStopAtLevel=1",
                "-Dcuzk4j.fetch.pauseMillis=10",
                "-cp",
                System.getProperty("java.class.path"),
                "cuzk4j.cli.Main"));
        words.addAll(arguments.isEmpty() ? List.of() : List.of(arguments.split(" ", -1)));
        ProcessBuilder builder = new ProcessBuilder(words).directory(directory.toFile());
        builder.environment().put("XDG_CACHE_HOME", directory.resolve("cache").toString());
        return builder;
    }

    /** Returns the exit status. */
    static int await(Process process) throws InterruptedException {
        try {
            if (!process.waitFor(10, TimeUnit.MINUTES)) {
                throw new AssertionError(process.info().commandLine().orElse("cuzk4j") + " does not end");
            }
            return process.exitValue();
        } finally {
            process.destroyForcibly();
        }
    }
}
