package cuzk4j.cli.commands;

import cuzk.v1.GPUStatus;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.QueueStatus;
import cuzk.v1.SRSStatus;
import cuzk4j.cli.options.ConfigOptions;
import cuzk4j.cli.options.RemoteOptions;
import cuzk4j.cli.session.MetricsReading;
import cuzk4j.cli.terminal.Subcommand;
import cuzk4j.cli.terminal.Table;
import cuzk4j.cli.terminal.Units;
import cuzk4j.server.client.DaemonClient;
import cuzk4j.server.config.Address;
import java.time.Duration;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show what a daemon is doing: the one at --addr, or else at daemon.listen.")
public final class StatusCommand extends Subcommand {
    @Mixin
    private RemoteOptions remote;

    @Mixin
    private ConfigOptions config;

    @Option(names = "--metrics", description = "Print its metrics instead, in Prometheus's format.")
    private boolean metricsOnly;

    @Override
    protected void run() {
        Address address = remote.address().orElseGet(() -> config.load().listen());
        try (DaemonClient client = remote.connect(address)) {
            if (metricsOnly) {
                out().print(client.metrics());
                return;
            }
            GetStatusResponse status = client.status();
            MetricsReading metrics = MetricsReading.parse(client.metrics());
            out().print(String.join(
                    "\n",
                    summary(address, status, metrics),
                    cards(status, metrics),
                    queues(status),
                    parameters(status, metrics)));
        }
    }

    private static String summary(Address address, GetStatusResponse status, MetricsReading metrics) {
        Duration up = Duration.ofSeconds(status.getUptimeSeconds());
        boolean held = metrics.sumsBy("cuzk_ready", "").containsValue(0.0);
        Table table = new Table()
                .row(
                        "daemon",
                        "%s, %s, up %d:%02d:%02d"
                                .formatted(
                                        address,
                                        held ? "loading or draining" : "serving",
                                        up.toHours(),
                                        up.toMinutesPart(),
                                        up.toSecondsPart()))
                .row(
                        "jobs",
                        "%d completed, %d failed, %d partitions made again"
                                .formatted(status.getTotalProofsCompleted(), status.getTotalProofsFailed(), (long)
                                        metrics.sum("cuzk_retries_total")))
                .row(
                        "memory",
                        "%s of a budget of %s"
                                .formatted(
                                        Units.bytes((long) metrics.sum("cuzk_memory_used_bytes")),
                                        Units.bytes(status.getPinnedMemoryLimitBytes())));
        Set<String> unavailable =
                metrics.sumsBy("cuzk_circuit_unavailable", "circuit").keySet();
        if (!unavailable.isEmpty()) {
            table.row("cannot serve", String.join(", ", unavailable) + " (cuzk4j doctor says why)");
        }
        return table.toString();
    }

    private static String cards(GetStatusResponse status, MetricsReading metrics) {
        Table table = new Table().row("CARD", "NAME", "FREE", "TOTAL", "BUSY SINCE START", "NOW");
        for (int index = 0; index < status.getGpusCount(); index++) {
            GPUStatus card = status.getGpus(index);
            MetricsReading own = metrics.where("card", Integer.toString(index));
            boolean out = own.sumsBy("cuzk_card_up", "").containsValue(0.0);
            String work = card.getCurrentJobId().isEmpty()
                    ? "idle"
                    : card.getCurrentProofKind() + " " + card.getCurrentJobId();
            table.row(
                    card.getOrdinal(),
                    card.getName(),
                    Units.bytes(card.getVramFreeBytes()),
                    Units.bytes(card.getVramTotalBytes()),
                    Units.percent(
                            own.sum("cuzk_card_busy_seconds_total") / Math.max(1, metrics.sum("cuzk_uptime_seconds"))),
                    out ? "TAKEN OUT" : work);
        }
        return table.toString();
    }

    private static String queues(GetStatusResponse status) {
        Table table = new Table().row("KIND", "WAITING", "RUNNING");
        for (QueueStatus queue : status.getQueuesList()) {
            table.row(queue.getProofKind(), queue.getPending(), queue.getInProgress());
        }
        return table.toString();
    }

    private static String parameters(GetStatusResponse status, MetricsReading metrics) {
        Table table = new Table().row("PARAMETERS", "STATE", "ON CARDS", "ON THE HOST", "JOBS");
        for (SRSStatus key : status.getLoadedSrsList()) {
            String circuit = key.getCircuitId();
            table.row(
                    circuit,
                    key.getTier() == SRSStatus.Tier.HOT ? "loaded" : "loading",
                    Units.bytes(metrics.residentBytes(circuit)),
                    Units.bytes(metrics.streamedBytes(circuit)),
                    key.getRefCount());
        }
        return table.toString();
    }
}
