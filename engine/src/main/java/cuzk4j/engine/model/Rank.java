package cuzk4j.engine.model;

import java.util.Comparator;

/**
 * A place in the one order that cores, memory and cards all follow. The smaller rank is served first.
 *
 * @param arrival counts jobs as they come
 * @param part orders the work within a job
 */
public record Rank(Priority priority, long arrival, int part) implements Comparable<Rank> {
    /** Behind every job. */
    public static final Rank LAST = new Rank(Priority.LOW, Long.MAX_VALUE, 0);

    private static final Comparator<Rank> ORDER = Comparator.comparing(Rank::priority, Comparator.reverseOrder())
            .thenComparingLong(Rank::arrival)
            .thenComparingInt(Rank::part);

    public Rank withPart(int otherPart) {
        return new Rank(priority, arrival, otherPart);
    }

    public boolean before(Rank other) {
        return compareTo(other) < 0;
    }

    @Override
    public int compareTo(Rank other) {
        return ORDER.compare(this, other);
    }
}
