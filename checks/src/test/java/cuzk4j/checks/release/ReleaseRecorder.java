package cuzk4j.checks.release;

import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the fixtures of the release on the class path. {@code checks/record} runs it. */
final class ReleaseRecorder {
    static final int DOWNLOADED_BYTES = 1000;

    private ReleaseRecorder() {}

    /** The arguments are an empty working directory, and the directory for the fixtures. */
    public static void main(String[] arguments) throws Exception {
        Program program = new Program(Path.of(arguments[0]));
        Path fixtures = Path.of(arguments[1]);
        CommandFacts.prepare(program);
        Files.write(fixtures.resolve("syntax.txt"), CommandFacts.syntax().lines());
        Files.write(
                fixtures.resolve("protocol.txt"), ProtocolFacts.ofOurServices().lines());
        Files.write(fixtures.resolve("calls.txt"), CommandFacts.calls(program).lines());
        Files.write(
                fixtures.resolve("daemon.txt"),
                DaemonFacts.of(program, "damaged.json").lines());
        Files.copy(DaemonFacts.savedRequest(program), fixtures.resolve("failed-request.json"));
        program.succeed("bench wpost-2k -n 1 --warmup 0 --backend cpu --json local.json " + CommandFacts.TEST_FILES);
        Files.copy(program.directory().resolve("local.json"), fixtures.resolve("bench.json"));
        BrokenGateway.fetch(program, 0, DOWNLOADED_BYTES);
        Folders.copy(program.directory().resolve("downloads"), fixtures.resolve("downloads"), ".part");
        program.succeed("prepare wpost-2k --backend cpu " + CommandFacts.TEST_FILES);
        Folders.copy(program.directory().resolve("params"), fixtures.resolve("prepared"), ".prepared");
        LotusState.leave(program);
        Folders.copy(program.directory().resolve(LotusState.DIRECTORY), fixtures.resolve(LotusState.DIRECTORY), "");
    }
}
