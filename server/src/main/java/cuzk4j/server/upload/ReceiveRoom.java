package cuzk4j.server.upload;

import cuzk4j.engine.model.Priority;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/**
 * A bound on the bytes of undecoded requests, with a line in front of it: by priority, then by arrival. A request
 * gets all its room before it is read, so uploads cannot starve each other half-way. One that is larger than the
 * room goes in alone.
 */
final class ReceiveRoom {
    /** @param enter called once, on any thread, when the request may be read */
    record Place(long bytes, Priority priority, long arrival, Runnable enter) {}

    private final long capacity;
    private final int maxWaiting;
    private final NavigableSet<Place> line =
            new TreeSet<>(Comparator.comparing(Place::priority).reversed().thenComparingLong(Place::arrival));
    private long used;
    private long arrivals;

    ReceiveRoom(long capacity, int maxWaiting) {
        this.capacity = capacity;
        this.maxWaiting = maxWaiting;
    }

    /** Returns empty if the request would have to wait and the line is full. */
    Optional<Place> join(long bytes, Priority priority, Runnable enter) {
        Place place;
        List<Place> admitted;
        synchronized (this) {
            if (line.size() >= maxWaiting && !(line.isEmpty() && fits(bytes))) {
                return Optional.empty();
            }
            place = new Place(bytes, priority, arrivals++, enter);
            line.add(place);
            admitted = admit();
        }
        admitted.forEach(next -> next.enter().run());
        return Optional.of(place);
    }

    /** Call once for each place, whether it is still in the line or not. */
    void leave(Place place) {
        List<Place> admitted;
        synchronized (this) {
            if (!line.remove(place)) {
                used -= place.bytes();
            }
            admitted = admit();
        }
        admitted.forEach(next -> next.enter().run());
    }

    synchronized long usedBytes() {
        return used;
    }

    synchronized int waiting() {
        return line.size();
    }

    private boolean fits(long bytes) {
        return used == 0 || used + bytes <= capacity;
    }

    private List<Place> admit() {
        List<Place> admitted = new ArrayList<>();
        while (!line.isEmpty() && fits(line.first().bytes())) {
            admitted.add(line.removeFirst());
            used += admitted.getLast().bytes();
        }
        return admitted;
    }
}
