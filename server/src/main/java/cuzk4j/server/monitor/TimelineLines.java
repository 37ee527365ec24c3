package cuzk4j.server.monitor;

import cuzk4j.engine.model.EngineListener;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Span;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.TaskStage;
import cuzk4j.support.Text;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;

/**
 * cuzk's {@code TIMELINE} and {@code CUZK_TIMING} lines, for the scripts that read them. A partition visits the card
 * twice here, for its quotient and for a pass that it may share. cuzk's one {@code GPU_START} and {@code GPU_END}
 * enclose both visits, and {@code gpu_ms} is the partition's own part of them.
 */
final class TimelineLines implements EngineListener {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private record Partition(String jobId, int index) {
        Partition(Span span) {
            this(span.jobId(), span.partition());
        }
    }

    private static final class Visits {
        int ended;
        long nanos;
    }

    private final PrintStream out;
    private final Map<Partition, Visits> onCard = new HashMap<>();
    private final SharedPasses passes = new SharedPasses();

    TimelineLines(PrintStream out) {
        this.out = out;
    }

    @Override
    public void spanStarted(Span span) {
        boolean whole = isWhole(span);
        String partition = "partition=" + span.partition();
        switch (span.stage()) {
            case WITNESS ->
                event(
                        span,
                        span.startNanos(),
                        "SYNTH_START",
                        whole ? "kind=" + span.kind().cuzkName() : partition);
            case WAIT -> event(span, span.startNanos(), "GPU_QUEUE", whole ? "monolithic" : partition);
            case QUOTIENT, SUMS -> {
                if (onCard.putIfAbsent(new Partition(span), new Visits()) == null) {
                    String detail = "worker=" + span.card() + (whole ? "" : "," + partition);
                    event(span, span.startNanos(), "GPU_PICKUP", detail);
                    event(span, span.startNanos(), "GPU_START", detail);
                }
            }
            default -> {}
        }
    }

    @Override
    public void spanEnded(Span span) {
        switch (span.stage()) {
            case WITNESS -> {
                String partition = isWhole(span) ? "" : "partition=" + span.partition() + ",";
                event(span, span.endNanos(), "SYNTH_END", partition + "synth_ms=" + span.nanos() / NANOS_PER_MILLI);
            }
            case QUOTIENT, SUMS -> {
                timing(span);
                visitEnded(span);
            }
            default -> {}
        }
    }

    @Override
    public void jobEnded(JobResult result) {
        onCard.keySet().removeIf(partition -> partition.jobId().equals(result.jobId()));
    }

    private void visitEnded(Span span) {
        Visits visits = onCard.get(new Partition(span));
        if (visits == null) {
            return;
        }
        visits.nanos += span.nanos() / Math.max(1, span.shared());
        if (++visits.ended == 2) {
            onCard.remove(new Partition(span));
            String partition = span.kind() == ProofKind.WINNING_POST ? "" : ",partition=" + span.partition();
            String detail = "worker=" + span.card() + partition + ",gpu_ms=" + visits.nanos / NANOS_PER_MILLI;
            event(span, span.endNanos(), "GPU_END", detail);
        }
    }

    private void timing(Span span) {
        String prefix = "CUZK_TIMING: gpu_tid=" + span.card();
        if (span.stage() == Span.Stage.QUOTIENT) {
            line(prefix + " ntt_msm_h_ms=" + span.nanos() / NANOS_PER_MILLI);
        } else if (passes.isFirst(span)) {
            line(prefix + " batch_add_ms=" + deviceMillis(span, TaskStage.MSM_BITS));
            line(prefix + " tail_msm_ms=" + deviceMillis(span, TaskStage.MSM_FIELDS) + " num_circuits="
                    + span.shared());
        }
    }

    private static long deviceMillis(Span span, TaskStage stage) {
        return span.deviceNanos().getOrDefault(stage.label(), 0L) / NANOS_PER_MILLI;
    }

    /** cuzk proves a PoSt in one piece, and words its lines differently. */
    private static boolean isWhole(Span span) {
        return KindPolicy.of(span.kind()).deadline();
    }

    private void event(Span span, long nanos, String name, String detail) {
        String id = Text.oneLine(span.jobId()).replace(",", "\\u002c");
        line("TIMELINE," + nanos / NANOS_PER_MILLI + "," + name + "," + id + "," + detail);
    }

    private void line(String text) {
        out.print(text + "\n");
        out.flush();
    }
}
