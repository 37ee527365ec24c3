package cuzk4j.server.monitor;

import cuzk.trace.v1.EndedSpan;
import cuzk.trace.v1.GetTraceRequest;
import cuzk.trace.v1.Trace;
import cuzk4j.engine.model.Span;
import java.time.Duration;

/** The answer of {@code GetTrace}. */
final class TraceMessage {
    private TraceMessage() {}

    static Trace of(GetTraceRequest request, RecentSpans spans, Duration uptime) {
        RecentSpans.Page page = spans.endedAfter(request.hasCursor() ? request.getCursor() : Long.MAX_VALUE);
        return Trace.newBuilder()
                .setCursor(page.cursor())
                .addAllSpans(page.spans().stream().map(TraceMessage::message).toList())
                .setNowNanos(uptime.toNanos())
                .build();
    }

    private static EndedSpan message(Span span) {
        return EndedSpan.newBuilder()
                .setStage(Names.of(span.stage()))
                .setJobId(span.jobId())
                .setPartition(span.partition())
                .setStartNanos(span.startNanos())
                .setEndNanos(span.endNanos())
                .setShared(span.shared())
                .putAllDeviceNanos(span.deviceNanos())
                .build();
    }
}
