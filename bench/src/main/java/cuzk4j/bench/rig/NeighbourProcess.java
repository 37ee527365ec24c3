package cuzk4j.bench.rig;

import com.google.common.primitives.Longs;
import cuzk4j.command.terminal.CommandFailure;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Our end of a {@link NeighbourMain}. That process ends when its standard input does, so it cannot outlive us. */
public final class NeighbourProcess implements AutoCloseable {
    private static final long STOP_SECONDS = 30;

    private final Process process;
    private final Writer orders;

    NeighbourProcess(List<String> command) throws IOException {
        process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        orders = process.outputWriter();
        answer();
    }

    /** Returns the bytes that were free and are now the neighbour's. */
    long takeAll() {
        return order(NeighbourMain.TAKE);
    }

    /** Gives back what {@link #takeAll} took. */
    void free() {
        order(NeighbourMain.FREE);
    }

    private long order(String word) {
        try {
            orders.write(word + "\n");
            orders.flush();
            return answer();
        } catch (IOException e) {
            throw new CommandFailure("the neighbour has ended", e);
        }
    }

    private long answer() throws IOException {
        String line = process.inputReader().readLine();
        Long bytes = line == null ? null : Longs.tryParse(line);
        if (bytes == null) {
            close();
            throw new CommandFailure("the neighbour " + (line == null ? "has ended" : "failed: " + line));
        }
        return bytes;
    }

    /** Waits until the card has its memory back. */
    @Override
    public void close() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
