package cuzk4j.server.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.Span;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;

/** The bars of the status page's waterfall: the open spans, and the latest that ended. */
final class RecentSpans implements EngineListener {
    /** About twenty 32 GiB sectors. */
    private static final int KEPT = 1000;

    private record Identity(Span.Stage stage, String jobId, int partition, int card, long startNanos) {
        Identity(Span span) {
            this(span.stage(), span.jobId(), span.partition(), span.card(), span.startNanos());
        }
    }

    private final Map<Identity, Span> open = new LinkedHashMap<>();
    private final Deque<Span> ended = new ArrayDeque<>();

    @Override
    public synchronized void spanStarted(Span span) {
        open.put(new Identity(span), span);
    }

    @Override
    public synchronized void spanEnded(Span span) {
        open.remove(new Identity(span));
        ended.addLast(span);
        if (ended.size() > KEPT) {
            ended.removeFirst();
        }
    }

    /** Times are seconds since the start. An open span has a null end. */
    synchronized ObjectNode toJson(Duration uptime) {
        ObjectNode root = JsonNodeFactory.instance.objectNode().put("now", Names.seconds(uptime));
        ArrayNode spans = root.putArray("spans");
        ended.forEach(span -> describe(spans.addObject(), span).put("end", Names.seconds(span.endNanos())));
        open.values().forEach(span -> describe(spans.addObject(), span).putNull("end"));
        return root;
    }

    private static ObjectNode describe(ObjectNode out, Span span) {
        out.put("job_id", span.jobId())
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
