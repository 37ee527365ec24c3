package cuzk4j.fetch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The pieces that are on their way. Connections fill them in any order, and the writer takes them in the file's. So the
 * file on the disk is always a plain beginning, which needs no notes beside it, and which any downloader can resume.
 */
final class PieceWindow {
    private static final long LOOK_AGAIN_MILLIS = 50;

    /** A piece, and the connections that work on it. */
    private static final class Slot {
        final Piece piece;
        int connections;
        long claimedAt;

        Slot(Piece piece) {
            this.piece = piece;
        }
    }

    private final Deque<Slot> slots = new ArrayDeque<>();
    private final AtomicLong received = new AtomicLong();
    private final Leftover leftover;
    private final FetchPace pace;
    private long next;
    private long end;
    private int connections;

    PieceWindow(long from, long end, Leftover leftover, FetchPace pace) {
        this.next = from;
        this.end = end;
        this.leftover = leftover;
        this.pace = pace;
        this.connections = pace.connections();
    }

    long received() {
        return received.get();
    }

    /** For a file that a gateway shows to be longer than its circuit needs. */
    synchronized void extendTo(long fileBytes) {
        end = Math.max(end, fileBytes);
    }

    /**
     * Waits for work: a piece that was dropped, else a new one, else one that is overdue, for a race. Without such races,
     * the slowest connection would set the pace of all.
     */
    synchronized Piece claim() throws InterruptedException {
        while (true) {
            Slot slot = choose();
            if (slot != null) {
                slot.connections++;
                slot.claimedAt = System.nanoTime();
                return slot.piece;
            }
            wait(LOOK_AGAIN_MILLIS);
        }
    }

    /** Ends a claim, whether or not the piece is full. */
    synchronized void release(Piece piece) {
        slots.stream().filter(slot -> slot.piece == piece).forEach(slot -> slot.connections--);
        notifyAll();
    }

    /** A connection gives up. */
    synchronized void leave() {
        connections--;
        notifyAll();
    }

    /** Waits for the next piece of the file, which is full unless all connections have given up. Null at the end. */
    synchronized @Nullable Piece take() throws InterruptedException {
        while (connections > 0
                && !isDone()
                && (slots.isEmpty() || !slots.getFirst().piece.isFull())) {
            wait();
        }
        notifyAll();
        return slots.isEmpty() ? null : slots.removeFirst().piece;
    }

    private boolean isDone() {
        return slots.isEmpty() && next >= end;
    }

    private @Nullable Slot choose() {
        for (Slot slot : slots) {
            if (slot.connections == 0 && !slot.piece.isFull()) {
                return slot;
            }
        }
        if (next < end && slots.size() < 2 * pace.connections()) {
            long start = next;
            next = leftover.nextEdge(start, Math.min(end, start + pace.pieceBytes()));
            slots.addLast(new Slot(new Piece(start, next, received)));
            return slots.getLast();
        }
        return slots.stream().filter(this::isOverdue).findFirst().orElse(null);
    }

    /** Each further racer waits longer, since on a thin line a race only takes bandwidth from the others. */
    private boolean isOverdue(Slot slot) {
        return !slot.piece.isFull()
                && System.nanoTime() - slot.claimedAt > pace.pause().toNanos() * slot.connections * slot.connections;
    }
}
