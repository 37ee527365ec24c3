package cuzk4j.engine.runtime;

import cuzk4j.engine.model.Span;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.support.TimeSource;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the engine's time, opens and closes spans, and tells the listeners. */
public final class Timeline {
    /** An open span. Those of the engine's own warm-up jobs are timed, but not told. */
    public final class Open implements AutoCloseable {
        private final Span span;
        private final boolean told;
        private @Nullable Span ended;

        private Open(Span span, boolean told) {
            this.span = span;
            this.told = told;
            if (told) {
                listeners.tell(listener -> listener.spanStarted(span));
            }
        }

        /** Ends the span, unless it has ended, and returns its length. */
        public long end(Map<String, Long> deviceNanos) {
            if (ended == null) {
                Span whole = span.until(now(), deviceNanos);
                ended = whole;
                if (told) {
                    listeners.tell(listener -> listener.spanEnded(whole));
                }
            }
            return ended.nanos();
        }

        long end() {
            return end(Map.of());
        }

        @Override
        public void close() {
            end();
        }
    }

    private final TimeSource time;
    private final long origin;
    private final Listeners listeners;

    public Timeline(Listeners listeners, TimeSource time) {
        this.time = time;
        this.origin = time.nanoTime();
        this.listeners = listeners;
    }

    /** Nanoseconds since the engine was made. */
    long now() {
        return time.nanoTime() - origin;
    }

    /** When the engine was made, by the time of day as it is set now. */
    public Instant origin() {
        return Instant.now().minusNanos(now());
    }

    Open onHost(Stage stage, JobWork job, int partition) {
        return onCard(stage, job, partition, Span.NONE, 1);
    }

    public Open onCard(Stage stage, JobWork job, int partition, int card, int shared) {
        long now = now();
        return new Open(
                new Span(stage, job.serial, job.id, job.kind, partition, card, now, now, shared, Map.of()),
                !job.warmUp);
    }

    public Open load(CircuitId circuit, int card) {
        long now = now();
        return new Open(
                new Span(Stage.LOAD, 0, circuit.toString(), circuit.kind(), Span.NONE, card, now, now, 1, Map.of()),
                true);
    }
}
