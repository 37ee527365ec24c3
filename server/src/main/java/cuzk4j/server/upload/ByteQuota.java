package cuzk4j.server.upload;

import cuzk4j.engine.model.Priority;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/**
 * A semaphore of bytes with a bounded wait queue, ordered by priority and then by arrival. A request reserves all its
 * bytes before it is read, so half-received uploads cannot deadlock. One that exceeds the capacity is admitted alone.
 */
final class ByteQuota {
    /** @param onGranted called once, on any thread, when the request may be read */
    record Reservation(long bytes, Priority priority, long arrival, Runnable onGranted) {}

    private final long capacity;
    private final int maxWaiting;
    private final NavigableSet<Reservation> queue = new TreeSet<>(
            Comparator.comparing(Reservation::priority).reversed().thenComparingLong(Reservation::arrival));
    private long used;
    private long arrivals;

    ByteQuota(long capacity, int maxWaiting) {
        this.capacity = capacity;
        this.maxWaiting = maxWaiting;
    }

    /** Returns empty if the request would have to wait and the queue is full. */
    Optional<Reservation> reserve(long bytes, Priority priority, Runnable onGranted) {
        Reservation reservation;
        List<Reservation> admitted;
        synchronized (this) {
            if (queue.size() >= maxWaiting && !(queue.isEmpty() && fits(bytes))) {
                return Optional.empty();
            }
            reservation = new Reservation(bytes, priority, arrivals++, onGranted);
            queue.add(reservation);
            admitted = admit();
        }
        admitted.forEach(next -> next.onGranted().run());
        return Optional.of(reservation);
    }

    /** Call once for each reservation, whether it was granted or still waits. */
    void release(Reservation reservation) {
        List<Reservation> admitted;
        synchronized (this) {
            if (!queue.remove(reservation)) {
                used -= reservation.bytes();
            }
            admitted = admit();
        }
        admitted.forEach(next -> next.onGranted().run());
    }

    synchronized long usedBytes() {
        return used;
    }

    synchronized int waiting() {
        return queue.size();
    }

    private boolean fits(long bytes) {
        return used == 0 || used + bytes <= capacity;
    }

    private List<Reservation> admit() {
        List<Reservation> admitted = new ArrayList<>();
        while (!queue.isEmpty() && fits(queue.first().bytes())) {
            admitted.add(queue.removeFirst());
            used += admitted.getLast().bytes();
        }
        return admitted;
    }
}
