package cuzk4j.server.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk.trace.v1.GetTraceRequest;
import cuzk.trace.v1.Trace;
import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.engine.model.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The bars of the status page's waterfall: the open spans, and the latest that ended. */
final class RecentSpans implements EngineListener {
    /** About four hundred 32 GiB sectors. */
    private static final int KEPT = 20_000;

    private static final int SHOWN = 1000;
    private static final int MOST_SHOWN = 6000;

    /**
     * Which spans to show. With no part, it is the last {@value #SHOWN}.
     *
     * @param jobId empty for every job
     * @param serial of one attempt; 0 for all
     * @param seconds up to the last work; 0 for no limit
     */
    record Choice(String jobId, long serial, int seconds) {}

    private record Identity(Span.Stage stage, String jobId, int partition, int card, long startNanos) {
        Identity(Span span) {
            this(span.stage(), span.jobId(), span.partition(), span.card(), span.startNanos());
        }
    }

    private final Map<Identity, Span> open = new LinkedHashMap<>();
    private final Deque<Span> ended = new ArrayDeque<>();
    private long endedEver;

    @Override
    public synchronized void spanStarted(Span span) {
        open.put(new Identity(span), span);
    }

    @Override
    public synchronized void spanEnded(Span span) {
        open.remove(new Identity(span));
        ended.addLast(span);
        endedEver++;
        if (ended.size() > KEPT) {
            ended.removeFirst();
        }
    }

    /** The answer of {@code GetTrace}: what is still kept of the spans after the first {@code cursor}. */
    Trace toTrace(GetTraceRequest request, Duration uptime) {
        Trace.Builder trace = Trace.newBuilder().setNowNanos(uptime.toNanos());
        List<Span> newestFirst;
        synchronized (this) {
            long cursor = request.hasCursor() ? request.getCursor() : endedEver;
            long count = endedEver - Math.clamp(cursor, endedEver - ended.size(), endedEver);
            newestFirst = ended.reversed().stream().limit(count).toList();
            trace.setCursor(endedEver);
        }
        for (Span span : newestFirst.reversed()) {
            trace.addSpansBuilder()
                    .setStage(Names.of(span.stage()))
                    .setJobId(span.jobId())
                    .setPartition(span.partition())
                    .setStartNanos(span.startNanos())
                    .setEndNanos(span.endNanos())
                    .setShared(span.shared())
                    .putAllDeviceNanos(span.deviceNanos());
        }
        return trace.build();
    }

    /** Times are seconds since the start. An open span has a null end, and a span's card is a place in {@code cards}. */
    ObjectNode toJson(Snapshot snapshot, Choice choice) {
        Duration uptime = snapshot.uptime();
        List<Span> finished;
        List<Span> running;
        synchronized (this) {
            finished = List.copyOf(ended);
            running = List.copyOf(open.values());
        }
        long last =
                running.isEmpty() && !finished.isEmpty() ? finished.getLast().endNanos() : uptime.toNanos();
        long from = choice.seconds() == 0 ? 0 : last - TimeUnit.SECONDS.toNanos(choice.seconds());
        Predicate<Span> ofJob =
                span -> (choice.jobId().isEmpty() || span.jobId().equals(choice.jobId()))
                        && (choice.serial() == 0 || span.serial() == choice.serial());
        ObjectNode root = JsonNodeFactory.instance
                .objectNode()
                .put("now", Names.seconds(uptime))
                .put("time", Instant.now().toString());
        ArrayNode cards = root.putArray("cards");
        snapshot.cards().forEach(card -> cards.add(card.id().label()));
        ArrayNode spans = root.putArray("spans");
        finished.reversed().stream()
                .filter(ofJob.and(span -> span.endNanos() >= from))
                .limit(choice.seconds() == 0 ? SHOWN : MOST_SHOWN)
                .toList()
                .reversed()
                .forEach(span -> describe(spans.addObject(), span).put("end", Names.seconds(span.endNanos())));
        running.stream()
                .filter(ofJob)
                .forEach(span -> describe(spans.addObject(), span).putNull("end"));
        return root;
    }

    private static ObjectNode describe(ObjectNode out, Span span) {
        out.put("job_id", span.jobId())
                .put("serial", span.serial())
                .put("proof_kind", span.kind().cuzkName())
                .put("stage", Names.of(span.stage()))
                .put("partition", span.partition())
                .put("card", span.card())
                .put("shared", span.shared())
                .put("start", Names.seconds(span.startNanos()));
        ObjectNode device = out.putObject("device");
        span.deviceNanos().forEach((stage, nanos) -> device.put(stage, Names.seconds(nanos)));
        return out;
    }
}
