package cuzk4j.server.monitor;

import cuzk4j.engine.model.Span;
import java.util.HashMap;
import java.util.Map;

/** Every partition of a shared pass has a span with the same times. This picks one to stand for the card's work. */
final class SharedPasses {
    private final Map<Integer, Long> lastStartByCard = new HashMap<>();

    /** Call once for each ended span on a card, in order. */
    boolean isFirst(Span span) {
        Long previous = lastStartByCard.put(span.card(), span.startNanos());
        return span.shared() <= 1 || previous == null || previous != span.startNanos();
    }
}
