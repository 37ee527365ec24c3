package cuzk4j.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Another program, with all its output in a file. Closing it kills it and its children. */
final class Tool implements AutoCloseable {
    final Process process;
    private final Path log;

    Tool(Path directory, Map<String, String> environment, List<String> command) throws IOException {
        log = Files.createTempFile(directory, "output", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().remove("RUST_LOG");
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** Skips the test, and says so, if the program is not installed. */
    static String find(String name) {
        return Arrays.stream((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .map(Path::toString)
                .findFirst()
                .orElseGet(() -> {
                    System.err.println("skipping a test that needs " + name);
                    return abort(name + " is not installed");
                });
    }

    /** Runs a program that must succeed, and returns its output. */
    static String run(Path directory, String input, List<String> command) throws IOException {
        try (Tool tool = new Tool(directory, Map.of(), command)) {
            try (var in = tool.process.outputWriter()) {
                in.write(input);
            }
            assertThat(tool.exitStatus()).as(tool.output()).isZero();
            return tool.output();
        }
    }

    String output() throws IOException {
        return Files.readString(log);
    }

    void awaitOutput(String text) {
        Waiting.until(() -> {
            boolean alive = process.isAlive();
            String output = output();
            assertThat(alive || output.contains(text)).as(output).isTrue();
            return output.contains(text);
        });
    }

    void signal(String name) throws IOException {
        run(log.resolveSibling("."), "", List.of("sh", "-c", "kill -" + name + " " + process.pid()));
    }

    int exitStatus() {
        return Waiting.get(process.onExit()).exitValue();
    }

    @Override
    public void close() {
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        exitStatus();
    }
}
