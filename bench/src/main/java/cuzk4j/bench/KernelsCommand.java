package cuzk4j.bench;

import cuzk4j.bench.report.Figure;
import cuzk4j.bench.report.Run;
import cuzk4j.cuda.bench.KernelBenchmark;
import cuzk4j.cuda.driver.Cuda;
import cuzk4j.cuda.driver.CudaDevice;
import cuzk4j.groth16.backend.CardId;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "kernels",
        description = "Time a G1 MSM of random scalars and an NTT on one card. Their results are checked.")
final class KernelsCommand extends Measurement {
    private static final int MOST_LOG_SIZE = 27;

    @Option(names = "--log-size", paramLabel = "K", split = ",", description = "Sizes, as powers of two (default: 27).")
    private List<Integer> logSizes = List.of(MOST_LOG_SIZE);

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Runs of each (default: 5).")
    private int count = 5;

    @Option(names = "--device", paramLabel = "CARD", description = "Its number, PCI address or UUID (default: 0).")
    private CardId device = CardId.numbered(0);

    @Override
    protected void measure() throws IOException, InterruptedException {
        require(count > 0, "--count must be at least 1");
        require(
                logSizes.stream().allMatch(log -> log >= 1 && log <= MOST_LOG_SIZE),
                "--log-size must be from 1 to " + MOST_LOG_SIZE);
        CudaDevice card = Cuda.find(device);
        for (int log : logSizes) {
            time("G1 MSM of 2^" + log, card, () -> KernelBenchmark.msm(card.ordinal(), log, count));
            time("NTT of 2^" + log, card, () -> KernelBenchmark.ntt(card.ordinal(), log, count));
        }
    }

    private void time(String title, CudaDevice card, Supplier<List<Duration>> runs)
            throws IOException, InterruptedException {
        attempt(
                title,
                () -> publish(Run.of(
                        title,
                        Figure.spread("time", showing(title, runs).stream().mapToDouble(time -> time.toNanos() / 1e9)),
                        Map.of("cards", card.name()))));
    }
}
