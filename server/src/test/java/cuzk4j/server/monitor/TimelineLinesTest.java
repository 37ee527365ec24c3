package cuzk4j.server.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Span;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.filecoin.model.ProofKind;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TimelineLinesTest {
    private static final long MS = 1_000_000;

    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final TimelineLines lines =
            new TimelineLines(new PrintStream(new BufferedOutputStream(written), false, UTF_8));

    /** Reports one stage for the given partitions, which share it. */
    private void stage(Stage stage, String id, ProofKind kind, long fromMs, long toMs, Integer... partitions) {
        List<Span> spans = List.of(partitions).stream()
                .map(k -> new Span(stage, 1, id, kind, k, 1, fromMs * MS, fromMs * MS, partitions.length, Map.of()))
                .toList();
        spans.forEach(lines::spanStarted);
        spans.forEach(
                span -> lines.spanEnded(span.until(toMs * MS, Map.of("msm-bits", 30 * MS, "msm-fields", 9 * MS))));
    }

    @Test
    void aPartitionGetsOneOfEachEventAndItsShareOfThePass() {
        stage(Stage.WITNESS, "s", ProofKind.POREP, 0, 10, 3);
        stage(Stage.WAIT, "s", ProofKind.POREP, 10, 20, 3);
        stage(Stage.QUOTIENT, "s", ProofKind.POREP, 20, 120, 3);
        stage(Stage.SUMS, "s", ProofKind.POREP, 200, 240, 3, 4);

        assertThat(written.toString(UTF_8)).isEqualTo("""
                TIMELINE,0,SYNTH_START,s,partition=3
                TIMELINE,10,SYNTH_END,s,partition=3,synth_ms=10
                TIMELINE,10,GPU_QUEUE,s,partition=3
                TIMELINE,20,GPU_PICKUP,s,worker=1,partition=3
                TIMELINE,20,GPU_START,s,worker=1,partition=3
                CUZK_TIMING: gpu_tid=1 ntt_msm_h_ms=100
                TIMELINE,200,GPU_PICKUP,s,worker=1,partition=4
                TIMELINE,200,GPU_START,s,worker=1,partition=4
                CUZK_TIMING: gpu_tid=1 batch_add_ms=30
                CUZK_TIMING: gpu_tid=1 tail_msm_ms=9 num_circuits=2
                TIMELINE,240,GPU_END,s,worker=1,partition=3,gpu_ms=120
                """);
    }

    @Test
    void aPostHasCuzksWordingAndAnIdStaysInItsColumn() {
        stage(Stage.WITNESS, "a,b\nc", ProofKind.WINNING_POST, 0, 10, 0);
        stage(Stage.WAIT, "a,b\nc", ProofKind.WINNING_POST, 10, 20, 0);

        assertThat(written.toString(UTF_8).lines())
                .containsExactly(
                        "TIMELINE,0,SYNTH_START,a\\u002cb\\u000ac,kind=winning-post",
                        "TIMELINE,10,SYNTH_END,a\\u002cb\\u000ac,synth_ms=10",
                        "TIMELINE,10,GPU_QUEUE,a\\u002cb\\u000ac,monolithic");
    }
}
