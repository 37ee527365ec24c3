package cuzk4j.cli.bench;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import cuzk.v1.AwaitProofResponse;
import cuzk4j.cli.report.Figure;
import cuzk4j.cli.report.Run;
import cuzk4j.cli.session.MetricsReading;
import cuzk4j.cli.session.Session;
import cuzk4j.cli.terminal.Progress;
import cuzk4j.engine.model.Span;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;

/**
 * A number of jobs of one circuit that all completed, with the daemon's metrics around them.
 *
 * @param atFirstAnswer from here on the card is under load, and the first upload and witness no longer count
 */
record Batch(List<Call> calls, Reading before, Reading atFirstAnswer, Reading after) {
    private static final String BUSY = "cuzk_card_busy_seconds_total";
    private static final String STAGES = "cuzk_card_stage_seconds_total";
    private static final String RETRIES = "cuzk_retries_total";

    /** The metrics at a {@link System#nanoTime}. */
    record Reading(MetricsReading metrics, long time) {
        static Reading of(Session session) {
            long asked = System.nanoTime();
            return new Reading(session.metrics(), asked);
        }
    }

    static Batch run(Session session, Workload workload, int count, int concurrency, String title, PrintWriter err) {
        Call[] calls = new Call[count];
        CompletableFuture<Void> firstAnswer = new CompletableFuture<>();
        Reading before = Reading.of(session);
        CallLoop callers = new CallLoop(count, concurrency, number -> {
            calls[number] =
                    Call.send(session.client(), number, workload.job(number)).join();
            Session.completed(calls[number].answer());
            firstAnswer.complete(null);
        });
        try (Progress progress = Progress.start(err, title)) {
            progress.following(() -> callers.finished() + " of " + count + " jobs");
            CompletableFuture.anyOf(firstAnswer, callers.done()).join();
            Reading atFirstAnswer = Reading.of(session);
            callers.done().join();
            return new Batch(List.of(calls), before, atFirstAnswer, Reading.of(session));
        }
    }

    /** The sustained time is the whole batch, from the first upload to the last answer, divided by its jobs. */
    List<Figure> figures() {
        long start = calls.stream().mapToLong(Call::sent).min().orElseThrow();
        long end = calls.stream().mapToLong(Call::answered).max().orElseThrow();
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.count("jobs", calls.size()));
        figures.add(Figure.seconds(Run.SUSTAINED, (end - start) / 1e9 / calls.size()));
        figures.addAll(Spread.of("latency", calls.stream().mapToDouble(Call::seconds)));
        if (gain(BUSY, before) > 0) {
            figures.add(Figure.share("card busy", busyShare(before, end - start)));
        }
        if (gain(BUSY, atFirstAnswer) > 0 && calls.size() > 2) {
            figures.add(Figure.share(
                    "card busy, after the first answer", busyShare(atFirstAnswer, end - atFirstAnswer.time())));
        }
        figures.add(Figure.count("retries", (long) gain(RETRIES, before)));
        return figures;
    }

    private double busyShare(Reading since, long nanos) {
        return gain(BUSY, since) / after.metrics().sumsBy(BUSY, "card").size() / (nanos / 1e9);
    }

    private double gain(String counter, Reading since) {
        return after.metrics().sum(counter) - since.metrics().sum(counter);
    }

    /** Per job, and summed over its partitions. The stages overlap. */
    List<Figure> stages(JobSpans timeline) {
        List<Figure> stages = new ArrayList<>();
        timeline.meanSeconds(calls, Span.Stage.DECODE).ifPresent(mean -> stages.add(Figure.seconds("decode", mean)));
        stages.add(Figure.seconds("queued", meanSeconds(AwaitProofResponse::getQueueWaitMs)));
        stages.add(Figure.seconds("witness", meanSeconds(AwaitProofResponse::getSynthesisMs)));
        stages.add(Figure.seconds("card", meanSeconds(AwaitProofResponse::getGpuComputeMs)));
        Map<String, Double> earlier = before.metrics().sumsBy(STAGES, "stage");
        after.metrics().sumsBy(STAGES, "stage").forEach((stage, seconds) -> {
            double gained = seconds - earlier.getOrDefault(stage, 0.0);
            if (gained > 0) {
                stages.add(Figure.seconds("card " + stage, gained / calls.size()));
            }
        });
        timeline.meanSeconds(calls, Span.Stage.VERIFY).ifPresent(mean -> stages.add(Figure.seconds("verify", mean)));
        return stages;
    }

    private double meanSeconds(ToLongFunction<AwaitProofResponse> millis) {
        return calls.stream().map(Call::answer).mapToLong(millis).average().orElseThrow() / 1e3;
    }

    /** Of the first proof and of all in order. Unblinded, they are the same on every back end, cap and batch size. */
    String digests() {
        return "first " + digest(calls.subList(0, 1)) + ", all " + digest(calls);
    }

    private static String digest(List<Call> calls) {
        Hasher hasher = Hashing.sha256().newHasher();
        calls.forEach(call -> hasher.putBytes(call.answer().getProof().toByteArray()));
        return hasher.hash().toString().substring(0, 16);
    }
}
