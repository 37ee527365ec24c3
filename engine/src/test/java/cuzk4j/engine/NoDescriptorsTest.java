package cuzk4j.engine;

import static cuzk4j.engine.Rig.SNAP;
import static cuzk4j.engine.Rig.WINDOW;
import static cuzk4j.engine.Rig.sample;
import static cuzk4j.engine.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.fake.FakeParameters;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Problem;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Ticket;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.params.ParameterStore;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses up every file descriptor, in a JVM of its own. */
@Tag("slow")
class NoDescriptorsTest {
    @Test
    void theLackIsNamedAndNoFileIsBlamed(@TempDir Path directory) throws IOException, InterruptedException {
        Path output = directory.resolve("output");
        Process child = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -n 256 && exec \"$@\"",
                        "sh",
                        ProcessHandle.current().info().command().orElseThrow(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        int status = child.waitFor();
        assertThat(status).as(Files.readString(output)).isZero();
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws IOException, ClassNotFoundException {
            loadOwnClasses();
            Path directory = Path.of(arguments[0]);
            FakeParameters.write(directory, WINDOW);
            FakeParameters.write(directory, SNAP);
            FakeParameters.writePrepared(directory, WINDOW, false);
            ProofRequest window = sample(WINDOW, 1);
            ProofRequest snap = sample(SNAP, 1);
            try (Rig rig = Rig.started(Rig.config(), ParameterStore.testFiles(List.of(directory)), new FakeCard(0))) {
                rig.time.skipUntil(() -> true); // Loads its classes.
                List<FileChannel> taken = new ArrayList<>();
                rig.time.skipUntil(() -> {
                    takeAll(taken);
                    return !rig.engine.health().state().proves();
                });
                takeAll(taken);
                Failure failure = Rig.failure(rig.prove("window", window));
                Ticket held = rig.prove("snap", snap);
                until(() -> rig.engine.snapshot().jobs().stream()
                        .anyMatch(job -> job.waitingFor() == Snapshot.Wait.CIRCUIT));
                Snapshot during = rig.engine.snapshot();
                for (FileChannel channel : taken) {
                    channel.close();
                }

                assertThat(failure.cause()).isEqualTo(Failure.Cause.HOST);
                assertThat(failure.message()).startsWith("no file descriptors are left");
                assertThat(during.health().reason()).isEqualTo(failure.message());
                assertThat(during.problems())
                        .map(Problem::reason)
                        .noneMatch(reason -> reason.contains(WINDOW.fileStem()));
                rig.time.skipUntil(held.result()::isDone);
                rig.assertProves(held, snap);
                rig.time.skipUntil(() -> rig.engine.health().state().proves()
                        && !rig.engine.snapshot().unavailable().containsKey(WINDOW));
                assertThat(rig.key(WINDOW).orElseThrow().prepared()).isTrue();
            }
        }

        private static void takeAll(List<FileChannel> taken) {
            try {
                while (true) {
                    taken.add(FileChannel.open(Path.of("/dev/null")));
                }
            } catch (IOException _) {
                // That was the last one.
            }
        }

        /** A daemon's classes are in jars that stay open. Here each is a file of its own. */
        private static void loadOwnClasses() throws IOException, ClassNotFoundException {
            for (String entry : System.getProperty("java.class.path").split(":", -1)) {
                Path root = Path.of(entry);
                if (!entry.isEmpty() && Files.isDirectory(root)) {
                    try (Stream<Path> files = Files.walk(root)) {
                        for (Path file : files.filter(path -> path.toString().endsWith(".class"))
                                .toList()) {
                            String name = root.relativize(file)
                                    .toString()
                                    .replace(".class", "")
                                    .replace('/', '.');
                            Class.forName(name, false, Child.class.getClassLoader());
                        }
                    }
                }
            }
        }
    }
}
