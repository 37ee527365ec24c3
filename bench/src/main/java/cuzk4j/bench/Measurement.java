package cuzk4j.bench;

import cuzk.control.v1.ProcessReport;
import cuzk4j.bench.report.Report;
import cuzk4j.bench.report.Run;
import cuzk4j.command.files.OutputFiles;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.FailureText;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.engine.host.HostLimits;
import cuzk4j.server.wire.OwnProcess;
import cuzk4j.support.Units;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** A mode of {@code bench}. Each run is printed and saved as soon as it ends, and one that fails stops no other. */
abstract class Measurement extends Subcommand {
    /** Part of a measurement that can fail alone. */
    interface Step {
        void run() throws IOException, InterruptedException;
    }

    @Option(names = "--json", paramLabel = "FILE", description = "Also save the results, for --compare.")
    private @Nullable Path json;

    @Option(names = "--html", paramLabel = "FILE", description = "Also write a report with charts.")
    private @Nullable Path html;

    private final List<Run> runs = new ArrayList<>();
    final MemorySampler memory = new MemorySampler(this::measuredProcess);

    protected abstract void measure() throws IOException, InterruptedException;

    /** The process whose memory the report shows; empty while nothing is known of it. */
    protected Optional<ProcessReport> measuredProcess() {
        return Optional.of(OwnProcess.report());
    }

    /** That process, in words. */
    protected String memoryOf() {
        return Report.BENCH_PROCESS;
    }

    @Override
    protected final void run() throws IOException, InterruptedException {
        require(
                spec.parent().commandLine().getParseResult().matchedArgs().isEmpty(),
                "write '" + spec.name() + "' first, and its options after it");
        Optional.ofNullable(json).ifPresent(OutputFiles::requireWritable);
        Optional.ofNullable(html).ifPresent(OutputFiles::requireWritable);
        try (memory) {
            memory.start();
            measure();
        }
        if (failures() > 0) {
            throw new CommandFailure(failures() + " of the measurements failed");
        }
    }

    /** Publishes a failure of {@code step} as a run, and goes on. */
    final void attempt(String what, Step step) throws IOException, InterruptedException {
        try {
            step.run();
        } catch (ParameterException wrongUsage) {
            throw wrongUsage;
        } catch (IOException | RuntimeException e) {
            publish(Run.of(what, List.of(), Map.of()).failed(FailureText.describe(e)));
        }
    }

    final int failures() {
        return (int) runs.stream().filter(run -> run.failure() != null).count();
    }

    final void publish(Run run) throws IOException {
        runs.add(run);
        out().println(run.text());
        if (run.failure() != null) {
            err().println(run.title() + " failed: " + run.failure());
        }
        HostLimits host = HostLimits.detect();
        Report report = new Report(
                Report.FORMAT,
                "cuzk4j "
                        + String.join(
                                " ", spec.root().commandLine().getParseResult().originalArgs()),
                "%s on %d cores with %s".formatted(spec.version()[0], host.cores(), Units.bytes(host.memoryBytes())),
                runs,
                memoryOf(),
                memory.samples());
        if (json != null) {
            report.writeJson(json);
        }
        if (html != null) {
            report.writeHtml(html);
        }
    }

    static long liveHeapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}
