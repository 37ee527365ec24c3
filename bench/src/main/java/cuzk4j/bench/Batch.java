package cuzk4j.bench;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Run;
import cuzk4j.bench.traffic.Call;
import cuzk4j.bench.traffic.CallLoop;
import cuzk4j.bench.traffic.Workload;
import cuzk4j.command.session.Session;
import cuzk4j.command.terminal.Progress;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;

/**
 * A number of jobs of one circuit that all completed, with the daemon's status around them.
 *
 * @param atFirstAnswer from here on the card is under load, and the first upload and witness no longer count
 */
record Batch(List<Call> calls, Reading before, Reading atFirstAnswer, Reading after) {
    static Batch run(Session session, Workload workload, int count, int concurrency, String title, PrintWriter err) {
        Call[] calls = new Call[count];
        CompletableFuture<Void> firstAnswer = new CompletableFuture<>();
        Reading before = Reading.of(session);
        CallLoop callers = new CallLoop(count, concurrency, number -> {
            calls[number] = Call.prove(session.client(), workload, number);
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

    /** The whole batch, from the first upload to the last answer, divided by its jobs. */
    double sustainedSeconds() {
        return (end() - start()) / 1e9 / calls.size();
    }

    /** The mean time between answers. Jobs that share a pass end together, so it can flatter a short run. */
    OptionalDouble steadySeconds() {
        long first = calls.stream().mapToLong(Call::answered).min().orElseThrow();
        return calls.size() < 2
                ? OptionalDouble.empty()
                : OptionalDouble.of((end() - first) / 1e9 / (calls.size() - 1));
    }

    List<Figure> figures() {
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.count("jobs", calls.size()));
        figures.add(Figure.seconds(Run.SUSTAINED, sustainedSeconds()));
        steadySeconds().ifPresent(seconds -> figures.add(Figure.seconds("sustained, after the first answer", seconds)));
        figures.addAll(Figure.spread("latency", calls.stream().mapToDouble(Call::seconds)));
        double busy = after.busyNanosSince(before);
        if (busy > 0) {
            figures.add(Figure.share("card busy", busy / (end() - start())));
        }
        double busyUnderLoad = after.busyNanosSince(atFirstAnswer);
        if (busyUnderLoad > 0 && calls.size() > 2 && end() > atFirstAnswer.time()) {
            figures.add(
                    Figure.share("card busy, after the first answer", busyUnderLoad / (end() - atFirstAnswer.time())));
        }
        figures.addAll(after.troubleSince(before));
        return figures;
    }

    private long start() {
        return calls.stream().mapToLong(Call::sent).min().orElseThrow();
    }

    private long end() {
        return calls.stream().mapToLong(Call::answered).max().orElseThrow();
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
