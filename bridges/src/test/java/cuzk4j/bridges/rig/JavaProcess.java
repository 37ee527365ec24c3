package cuzk4j.bridges.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A main class in a process of its own, which is there to be killed. */
public final class JavaProcess implements AutoCloseable {
    private final Process process;
    private final Path log;

    public JavaProcess(Path directory, Map<String, String> environment, Class<?> main, String... arguments)
            throws IOException {
        log = Files.createTempFile(directory, main.getSimpleName(), ".log");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        builder.command().addAll(List.of(arguments));
        builder.environment().putAll(environment);
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    public void awaitLog(String text) throws Exception {
        Eventually.until(() -> {
            if (!process.isAlive()) {
                throw new AssertionError("the process ended: " + log());
            }
            return log().contains(text);
        });
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
