package cuzk4j.server.service;

import static cuzk4j.server.log.Futures.afterwards;

import com.google.common.cache.CacheBuilder;
import cuzk4j.engine.model.Ticket;
import java.util.Map;

/** Who sent each unfinished job, so that a caller who is no operator can cancel its own and no other. */
final class Senders {
    /** A job whose callers have all left may end unheard, so the oldest entries make way. */
    private static final int MOST_JOBS = 16_384;

    /** Stands for several callers, none of whom may cancel for the others. */
    private static final String SEVERAL = "";

    private final Map<String, String> byJobId = CacheBuilder.newBuilder()
            .maximumSize(MOST_JOBS)
            .<String, String>build()
            .asMap();

    void add(Ticket ticket, Caller caller) {
        if (!ticket.result().isDone()) {
            byJobId.merge(ticket.jobId(), caller.name(), (one, other) -> one.equals(other) ? one : SEVERAL);
            afterwards(ticket.result(), () -> {
                if (!ticket.result().isCompletedExceptionally()) {
                    byJobId.remove(ticket.jobId());
                }
            });
        }
    }

    boolean mayCancel(Caller caller, String jobId) {
        return caller.operator() || caller.name().equals(byJobId.get(jobId));
    }
}
