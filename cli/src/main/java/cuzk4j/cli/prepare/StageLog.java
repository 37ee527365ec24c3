package cuzk4j.cli.prepare;

import cuzk4j.command.terminal.Progress;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.prepare.Preparation;
import cuzk4j.support.Units;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** Shows a preparation: how far it is and how long it will take, and a line with the time of each finished stage. */
final class StageLog implements Preparation.Listener, AutoCloseable {
    private final PrintWriter err;
    private final CircuitId id;
    private final long start = System.nanoTime();
    private double atStart = Double.NaN;
    private @Nullable Progress progress;

    StageLog(PrintWriter err, CircuitId id) {
        this.err = err;
        this.id = id;
    }

    @Override
    public synchronized void progress(String stage, double ofStage, double ofAll) {
        if (Double.isNaN(atStart)) {
            atStart = ofAll;
            if (ofAll > 0) {
                err.println(id + ": going on from " + Units.percent(ofAll));
            }
        }
        Progress shown = progress == null ? Progress.start(err, id + ": " + stage) : progress;
        progress = shown;
        String state = Units.percent(ofStage) + ", " + Units.percent(ofAll) + " of all" + timeLeft(ofAll);
        shown.following(() -> state);
        if (ofStage == 1) {
            close();
            err.println(id + ": " + stage + " took " + Units.seconds(shown.seconds()));
        }
    }

    @Override
    public synchronized void close() {
        if (progress != null) {
            progress.close();
            progress = null;
        }
    }

    private String timeLeft(double ofAll) {
        double seconds = (System.nanoTime() - start) / 1e9;
        return ofAll > atStart ? ", about " + Units.span(seconds * (1 - ofAll) / (ofAll - atStart)) + " left" : "";
    }
}
