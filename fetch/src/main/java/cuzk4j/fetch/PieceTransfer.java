package cuzk4j.fetch;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import cuzk4j.command.terminal.Progress;
import cuzk4j.support.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Appends what a file lacks, over several connections to several gateways. It changes no byte that is there. */
final class PieceTransfer {
    /** In a row, of one connection, with nothing delivered to any in between. */
    private static final int MOST_REFUSALS = 3;

    private final PublishedFile file;
    private final Leftover leftover;
    private final FetchPace pace;
    private final PrintWriter err;
    private final FileChannel out;
    private final long from;
    private final PieceWindow window;
    private final Complaints complaints;
    private final CopyOnWriteArrayList<Gateway> usable;

    /** How many ranges of this file each gateway has begun to send. */
    private final Multiset<Gateway> deliveries = ConcurrentHashMultiset.create();

    private final CopyOnWriteArrayList<Gateway> ignoringRanges = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable RuntimeException> fatal = new AtomicReference<>();

    PieceTransfer(
            PublishedFile file,
            List<Gateway> gateways,
            Leftover leftover,
            FetchPace pace,
            PrintWriter err,
            FileChannel out)
            throws IOException {
        this.file = file;
        this.leftover = leftover;
        this.pace = pace;
        this.err = err;
        this.out = out;
        this.from = out.size();
        this.window = new PieceWindow(from, file.bytes(), leftover, pace);
        this.complaints = new Complaints(file, err);
        this.usable = new CopyOnWriteArrayList<>(gateways);
    }

    /** Throws a {@link cuzk4j.command.terminal.CommandFailure} if no gateway delivers, and IOException for our disk. */
    void run() throws IOException, InterruptedException {
        try (Progress progress = Progress.start(err, "downloading " + file.label())) {
            progress.following(() -> "%s of %s, %s/s"
                    .formatted(Units.bytes(from + window.received()), Units.bytes(file.bytes()), Units.bytes((long)
                            (window.received() / progress.seconds()))));
            fetchPieces();
            for (Gateway gateway : ignoringRanges) {
                if (out.size() < file.bytes()) {
                    new SingleStream(file, gateway, pace, complaints).appendTo(out, progress);
                }
            }
        }
        out.force(true);
        if (out.size() < file.bytes()) {
            throw complaints.failure(out.size());
        }
    }

    static void append(FileChannel out, ByteBuffer bytes) throws IOException {
        for (long position = out.size(); bytes.hasRemaining(); ) {
            position += out.write(bytes, position);
        }
    }

    private void fetchPieces() throws IOException, InterruptedException {
        // An interrupt ends a virtual thread's read from a socket.
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        try {
            for (int i = 0; i < pace.connections(); i++) {
                threads.execute(new Connection(i));
            }
            for (Piece piece = window.take(); piece != null; piece = piece.isFull() ? window.take() : null) {
                append(out, piece.filledPart());
            }
        } finally {
            threads.shutdownNow();
        }
        RuntimeException failure = fatal.get();
        if (failure != null) {
            throw failure;
        }
    }

    /** Fetches piece after piece. It stays with its gateway until that fails or loses a race, and then tries the next. */
    private final class Connection implements Runnable {
        private int turn;
        private int failures;
        private long receivedAtLastFailure;
        private int refusals;
        private int deliveriesAtLastRefusal;

        Connection(int turn) {
            this.turn = turn;
        }

        @Override
        public void run() {
            try {
                for (Duration rest = Duration.ZERO; rest != null; rest = fetchOne()) {
                    Thread.sleep(rest);
                }
            } catch (InterruptedException _) {
                // The transfer is over.
            } catch (RuntimeException e) {
                fatal.compareAndSet(null, e);
            } finally {
                window.leave();
            }
        }

        /** Returns how long to rest, or null to give up. */
        private @Nullable Duration fetchOne() throws InterruptedException {
            Piece piece = window.claim();
            try {
                copyLeftover(piece);
                List<Gateway> gateways = List.copyOf(usable);
                long position = piece.position();
                if (position == piece.end()) {
                    return Duration.ZERO;
                }
                return gateways.isEmpty() ? null : fetch(piece, position, gateways);
            } finally {
                window.release(piece);
            }
        }

        private void copyLeftover(Piece piece) {
            long position = piece.position();
            if (leftover.held().contains(position)) {
                try (InputStream in = Files.newInputStream(leftover.path())) {
                    in.skipNBytes(position);
                    piece.fill(in, position);
                } catch (IOException _) {
                    // A gateway has the rest.
                }
            }
        }

        private @Nullable Duration fetch(Piece piece, long position, List<Gateway> gateways) {
            Gateway gateway = gateways.get(turn % gateways.size());
            try (Gateway.Reply reply = gateway.open(file, position, piece.end())) {
                if (reply.whole()) {
                    ignoringRanges.addIfAbsent(gateway);
                    if (gateway.hasSentRanges()) {
                        // Some caches do so until they hold the file.
                        throw new IOException("it sends the whole file in place of a range");
                    }
                    usable.remove(gateway);
                } else {
                    deliveries.add(gateway);
                    // Another connection may have been refused just before this first answer.
                    usable.addIfAbsent(gateway);
                    window.extendTo(reply.fileBytes());
                    turn += piece.fill(reply.body(), position) ? 0 : 1;
                }
            } catch (Gateway.Refusal e) {
                complaints.add(gateway, e);
                return afterRefusal(gateway);
            } catch (IOException e) {
                complaints.add(gateway, e);
                return afterFailure(gateways, e, piece.position() > position);
            }
            return Duration.ZERO;
        }

        /** A gateway that has the file may refuse a request now and then. It is given up once it refuses all. */
        private Duration afterRefusal(Gateway gateway) {
            int delivered = deliveries.count(gateway);
            refusals = delivered == deliveriesAtLastRefusal ? refusals + 1 : 1;
            deliveriesAtLastRefusal = delivered;
            if (delivered > 0 && refusals < MOST_REFUSALS) {
                return pace.pause().multipliedBy(refusals);
            }
            usable.remove(gateway);
            return Duration.ZERO;
        }

        /** A transfer of hours may break many times, so failures count only while no connection gets anything. */
        private @Nullable Duration afterFailure(List<Gateway> gateways, IOException failure, boolean gotSome) {
            turn++;
            if (window.received() > receivedAtLastFailure) {
                receivedAtLastFailure = window.received();
                failures = 0;
            }
            if (gotSome || ++failures % gateways.size() != 0) {
                return Duration.ZERO;
            }
            int rounds = failures / gateways.size();
            return pace.restAfter(rounds, gateways.stream().anyMatch(Gateway::hasWorked), failure)
                    .orElse(null);
        }
    }
}
