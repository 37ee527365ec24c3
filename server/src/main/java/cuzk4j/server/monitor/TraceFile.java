package cuzk4j.server.monitor;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Span;
import cuzk4j.groth16.backend.CardId;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The timeline in Chrome's trace event format. Each job is a process with a thread for each partition, and the cards
 * have a process of their own.
 */
final class TraceFile implements EngineListener, AutoCloseable {
    static final long MAX_BYTES = 256 << 20;

    /** A named group of tracks. Perfetto needs track numbers that are unique in the whole file. */
    private record Group(int number, Map<String, Integer> tracks) {}

    private final Path path;
    private final long maxBytes;
    private final Map<String, Group> jobs = new HashMap<>();
    private final List<CardId> cardIds;
    private final SharedPasses passes = new SharedPasses();
    private TraceOutput out;
    private Group cards;
    private int numbers;
    private long lostEarlier;
    private boolean closed;

    TraceFile(Path path, long maxBytes, List<CardId> cardIds) {
        this.cardIds = cardIds;
        this.path = path;
        this.maxBytes = maxBytes;
        out = new TraceOutput(path, maxBytes);
        cards = group("cards");
    }

    /** Begins a new trace if the present one was moved away or could not be written. It may wait for the disk. */
    void reopen() {
        TraceOutput old = output();
        if (!old.isInPlace() && replace(old)) {
            old.finish();
        }
    }

    private synchronized TraceOutput output() {
        return out;
    }

    private synchronized boolean replace(TraceOutput old) {
        if (closed || !out.equals(old)) {
            return false;
        }
        lostEarlier += old.lostEvents();
        out = new TraceOutput(path, maxBytes);
        cards = group("cards");
        jobs.replaceAll((id, _) -> group(id));
        return true;
    }

    synchronized long lostEvents() {
        return lostEarlier + out.lostEvents();
    }

    @Override
    public synchronized void spanStarted(Span span) {
        if (span.stage() != Span.Stage.LOAD) {
            jobs.computeIfAbsent(span.jobId(), this::group);
        }
    }

    @Override
    public synchronized void spanEnded(Span span) {
        Group job = jobs.get(span.jobId());
        if (span.stage() == Span.Stage.LOAD) {
            slice(cards, cardIds.get(span.card()) + ", loading " + span.jobId(), span);
            return;
        }
        if (job != null) {
            slice(job, span.partition() == Span.NONE ? "request" : "partition " + span.partition(), span);
        }
        if (span.card() != Span.NONE && passes.isFirst(span)) {
            slice(cards, cardIds.get(span.card()) + (KindPolicy.of(span.kind()).urgent() ? ", urgent" : ""), span);
        }
    }

    @Override
    public synchronized void jobEnded(JobResult result) {
        jobs.remove(result.jobId());
    }

    private Group group(String name) {
        Group group = new Group(++numbers, new HashMap<>());
        name("process_name", group, group.number(), name);
        return group;
    }

    private void slice(Group group, String track, Span span) {
        int number = group.tracks().computeIfAbsent(track, _ -> {
            name("thread_name", group, ++numbers, track);
            return numbers;
        });
        ObjectNode event = event("X", Names.of(span.stage()), group, number)
                .put("ts", span.startNanos() / 1000)
                .put("dur", span.endNanos() / 1000 - span.startNanos() / 1000);
        ObjectNode arguments =
                event.putObject("args").put("job_id", span.jobId()).put("shared", span.shared());
        span.deviceNanos().forEach((stage, nanos) -> arguments.put(stage + " (s)", Names.seconds(nanos)));
        out.add(event.toString());
    }

    private void name(String kind, Group group, int track, String name) {
        ObjectNode event = event("M", kind, group, track);
        event.putObject("args").put("name", name);
        out.add(event.toString());
    }

    private static ObjectNode event(String phase, String name, Group group, int track) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("ph", phase)
                .put("name", name)
                .put("pid", group.number())
                .put("tid", track);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        output().finish();
    }
}
