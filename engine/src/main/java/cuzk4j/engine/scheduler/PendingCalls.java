package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.ProofKind;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Keeps held sealing jobs from shutting out a PoSt. A Curio process has one connection, and at most {@code MaxPending}
 * calls of all kinds on it. If those stay taken, one held job is refused, and Curio can use its place for a PoSt.
 */
final class PendingCalls {
    /** With a tick and a round trip, that is a place every 10 s. */
    private static final Duration PERIOD_WITH_POST = Duration.ofSeconds(8);

    /** For a connection that has sent no PoSt yet. Its first WindowPoSt still gets in early in its 30 minutes. */
    private static final Duration PERIOD_WITHOUT_POST = Duration.ofMinutes(5);

    /** A call that has timed out may overlap its retry for a moment, so an excess is not believed for ever. */
    private static final Duration EXCESS_LIFETIME = Duration.ofMinutes(20);

    /** For connections without calls, and for refused sectors. The oldest are forgotten. */
    private static final int REMEMBERED = 4096;

    private static final class Connection {
        final Map<Long, Job> jobsByTicket = new LinkedHashMap<>();
        boolean sendsPost;

        /** When it last had more calls than the limit, which shows that its own is higher. */
        long exceededAt = Job.NEVER;

        long lastCallAt;
    }

    private final Context context;
    private final WorkQueue queue;
    private final Map<Long, Connection> busy = new LinkedHashMap<>();
    private final SequencedMap<Long, Connection> idle = new LinkedHashMap<>();
    private final Map<Long, Long> connectionsByTicket = new HashMap<>();
    private final SequencedMap<String, Integer> refusalsByRequestId = new LinkedHashMap<>();

    PendingCalls(Context context, WorkQueue queue) {
        this.context = context;
        this.queue = queue;
    }

    /** A call now waits for a job. */
    void opened(long id, long ticket, Job job) {
        Connection known = idle.remove(id);
        Connection connection = busy.computeIfAbsent(id, _ -> known == null ? new Connection() : known);
        connectionsByTicket.put(ticket, id);
        connection.jobsByTicket.put(ticket, job);
        connection.sendsPost |= job.policy.deadline();
        if (connection.jobsByTicket.size() > context.config.get(Setting.MAX_PENDING)) {
            connection.exceededAt = context.now;
        }
        connection.lastCallAt = context.now;
    }

    void closed(long ticket) {
        Long id = connectionsByTicket.remove(ticket);
        if (id != null) {
            Connection connection = requireNonNull(busy.get(id));
            connection.jobsByTicket.remove(ticket);
            if (connection.jobsByTicket.isEmpty()) {
                busy.remove(id);
                remember(idle, id, connection);
            }
        }
    }

    void tick() {
        for (Connection connection : List.copyOf(busy.values())) {
            if ((connection.exceededAt == Job.NEVER || context.elapsed(EXCESS_LIFETIME, connection.exceededAt))
                    && connection.jobsByTicket.size() == context.config.get(Setting.MAX_PENDING)
                    && context.elapsed(
                            connection.sendsPost ? PERIOD_WITH_POST : PERIOD_WITHOUT_POST, connection.lastCallAt)) {
                connection.jobsByTicket.values().stream()
                        .filter(context::holds)
                        .min(cheapestFirst())
                        .ifPresent(this::refuse);
            }
        }
    }

    /** Curio gives a PoRep ten attempts and a SnapDeals three. The one with the most left goes first, and then the one with least work done. */
    private Comparator<Job> cheapestFirst() {
        return Comparator.<Job>comparingInt(job -> refusals(job) - (job.kind == ProofKind.POREP ? 10 : 3))
                .thenComparingDouble(Job::progress)
                .thenComparing(job -> job.rank, Comparator.reverseOrder());
    }

    private int refusals(Job job) {
        return refusalsByRequestId.getOrDefault(job.submission.subject().requestId(), 0);
    }

    private void refuse(Job job) {
        remember(refusalsByRequestId, job.submission.subject().requestId(), refusals(job) + 1);
        String message =
                "it gave up its place so that a PoSt can be sent: all %d of its caller's MaxPending places were taken, and sealing is waiting"
                        .formatted(context.config.get(Setting.MAX_PENDING));
        queue.fail(job, new Failure(Failure.Cause.OVERLOADED, message));
    }

    private static <K, V> void remember(SequencedMap<K, V> map, K key, V value) {
        map.putLast(key, value);
        if (map.size() > REMEMBERED) {
            map.pollFirstEntry();
        }
    }
}
