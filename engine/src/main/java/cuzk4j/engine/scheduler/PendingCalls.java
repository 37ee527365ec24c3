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
 * Keeps sealing from shutting out a PoSt. A Curio process has one connection, and at most {@code MaxPending} tasks of all
 * kinds for it. If those places stay taken, one sealing job is refused, and Curio gives its place to a PoSt if one waits.
 * Nothing shows beforehand whether one does, since Curio calls only once it has won a block.
 */
final class PendingCalls {
    /** With a tick and a round trip, that is a place every 10 s. */
    private static final Duration PERIOD = Duration.ofSeconds(8);

    /** A call that has timed out may overlap its retry for a moment, so an excess is not believed for ever. */
    private static final Duration EXCESS_LIFETIME = Duration.ofMinutes(20);

    /** What a job that is merely queued keeps: an attempt to be proved in, and one for a restart of the daemon. */
    private static final int KEPT_ATTEMPTS = 2;

    /** For connections without calls, and for refused sectors. The oldest are forgotten. */
    private static final int REMEMBERED = 4096;

    private static final class Places {
        final Map<Long, Job> jobsByTicket = new LinkedHashMap<>();

        /** The calls here, those with other daemons, and the retries that Curio is still preparing. */
        int taken;

        long freedAt;

        /** Never set behind a balancer, where other daemons' answers free places unseen. */
        boolean sendsPost;

        /** When it last had more calls than the limit, which shows that its own is higher. */
        long exceededAt = Job.NEVER;
    }

    private final Context context;
    private final WorkQueue queue;
    private final Map<Long, Places> busy = new LinkedHashMap<>();
    private final SequencedMap<Long, Places> idle = new LinkedHashMap<>();
    private final Map<Long, Long> connectionsByTicket = new HashMap<>();
    private final SequencedMap<String, Integer> refusalsByRequestId = new LinkedHashMap<>();

    PendingCalls(Context context, WorkQueue queue) {
        this.context = context;
        this.queue = queue;
    }

    /** A call now waits for a job. */
    void opened(Submission.Connection connection, long ticket, Job job) {
        Places known = idle.remove(connection.id());
        Places places = busy.computeIfAbsent(connection.id(), _ -> known == null ? new Places() : known);
        boolean balanced = connection.openCalls() > 0;
        if (places.jobsByTicket.isEmpty()) {
            places.taken = 0;
            places.freedAt = context.now;
        } else if (balanced && refusals(job) > 0) {
            // Uploads overtake each other, so a balancer's lower count is believed only from a retry.
            places.taken = 0;
        }
        connectionsByTicket.put(ticket, connection.id());
        places.jobsByTicket.put(ticket, job);
        int open = Math.max(places.jobsByTicket.size(), connection.openCalls());
        places.taken = Math.max(places.taken, open);
        places.sendsPost |= job.policy.deadline() && !balanced;
        if (open > limit()) {
            places.exceededAt = context.now;
        }
    }

    void closed(long ticket) {
        Long id = connectionsByTicket.remove(ticket);
        if (id != null) {
            Places places = requireNonNull(busy.get(id));
            places.jobsByTicket.remove(ticket);
            places.taken--;
            places.freedAt = context.now;
            if (places.jobsByTicket.isEmpty()) {
                busy.remove(id);
                remember(idle, id, places);
            }
        }
    }

    void tick() {
        for (Places places : List.copyOf(busy.values())) {
            if ((places.exceededAt == Job.NEVER || context.elapsed(EXCESS_LIFETIME, places.exceededAt))
                    && places.taken == limit()
                    && context.elapsed(PERIOD, places.freedAt)) {
                places.jobsByTicket.values().stream()
                        .filter(job -> context.holds(job) || (places.sendsPost && canSpareAnAttempt(job)))
                        .min(cheapestFirst())
                        .ifPresent(job -> refuse(job, places));
            }
        }
    }

    private int limit() {
        return context.config.get(Setting.MAX_PENDING);
    }

    private boolean canSpareAnAttempt(Job job) {
        return !job.policy.deadline() && !job.started() && attemptsLeft(job) > KEPT_ATTEMPTS;
    }

    /** The one with the most attempts left, and then the one with the least work done. */
    private Comparator<Job> cheapestFirst() {
        return Comparator.<Job>comparingInt(job -> -attemptsLeft(job))
                .thenComparingDouble(Job::progress)
                .thenComparing(job -> job.rank, Comparator.reverseOrder());
    }

    /** Curio's own limits; {@code ps-} marks work from its proof market. A task that comes back after its last attempt is new. */
    private int attemptsLeft(Job job) {
        int attempts = requestId(job).startsWith("ps-") ? 20 : job.kind == ProofKind.POREP ? 10 : 3;
        return attempts - refusals(job) % attempts;
    }

    private int refusals(Job job) {
        return refusalsByRequestId.getOrDefault(requestId(job), 0);
    }

    private void refuse(Job job, Places places) {
        boolean last = attemptsLeft(job) == 1;
        remember(refusalsByRequestId, requestId(job), refusals(job) + 1);
        String message =
                "it gave up its place so that a PoSt can be sent: all %d of its caller's MaxPending places were taken, and sealing is waiting%s"
                        .formatted(limit(), last ? ". That was its last attempt, so restart the task in Curio" : "");
        queue.fail(job, new Failure(Failure.Cause.OVERLOADED, message));
        // Curio takes the place again at once, but calls only when it has made the vanilla proof.
        places.taken += last ? 0 : 1;
    }

    private static String requestId(Job job) {
        return job.submission.subject().requestId();
    }

    private static <K, V> void remember(SequencedMap<K, V> map, K key, V value) {
        map.putLast(key, value);
        if (map.size() > REMEMBERED) {
            map.pollFirstEntry();
        }
    }
}
