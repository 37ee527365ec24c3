package cuzk4j.bench.rig;

import cuzk4j.client.DaemonException;
import cuzk4j.command.files.Directories;
import cuzk4j.command.options.DaemonOptions;
import cuzk4j.command.session.Session;
import cuzk4j.command.terminal.CommandFailure;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A daemon that the user's shell command starts, with whatever limits that command sets. Its log joins ours. */
public final class ServedDaemon implements AutoCloseable {
    private static final long POLL_MILLIS = 200;
    private static final long STOP_SECONDS = 60;
    private static final int KILLED = 128 + 9;

    private final Process shell;

    private ServedDaemon(String command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", command);
        // Made-up sectors do not belong in the user's history.
        builder.environment().put("STATE_DIRECTORY", Directories.scratch().toString());
        shell = builder.redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT)
                .start();
        // An interrupted bench must not leave a daemon on the card.
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "served-daemon"));
    }

    /** Returns once the daemon answers, which is before it is ready. */
    static ServedDaemon start(String command, DaemonOptions daemon) throws IOException, InterruptedException {
        if (answers(daemon)) {
            throw new CommandFailure("--serve: a daemon already answers at --addr. Stop it, or leave --serve out.");
        }
        ServedDaemon served = new ServedDaemon(command);
        while (!answers(daemon)) {
            served.requireAlive();
            Thread.sleep(POLL_MILLIS);
        }
        return served;
    }

    /** Connects anew each time, since gRPC waits ever longer after a refusal. */
    private static boolean answers(DaemonOptions daemon) throws IOException {
        try (Session session = daemon.open(Map.of())) {
            session.client().status();
            return true;
        } catch (DaemonException _) {
            return false;
        }
    }

    private void requireAlive() {
        if (!shell.isAlive()) {
            throw new CommandFailure("the command of --serve ended by itself, with status %d%s"
                    .formatted(shell.exitValue(), shell.exitValue() == KILLED ? ": killed, as by a memory limit" : ""));
        }
    }

    private void stop() {
        List<ProcessHandle> all =
                Stream.concat(shell.descendants(), Stream.of(shell.toHandle())).toList();
        all.forEach(ProcessHandle::destroy);
        CompletableFuture.allOf(all.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, STOP_SECONDS, TimeUnit.SECONDS)
                .join();
        all.forEach(ProcessHandle::destroyForcibly);
    }

    /** Fails if the daemon ended by itself. */
    @Override
    public void close() {
        requireAlive();
        stop();
    }
}
