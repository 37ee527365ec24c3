package cuzk4j.cli.steer;

import cuzk.control.v1.Capability;
import cuzk.control.v1.CardReport;
import cuzk.control.v1.CircuitReport;
import cuzk.control.v1.ConfigReport;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.KeyPlacement;
import cuzk.control.v1.KindReport;
import cuzk.control.v1.MemoryReport;
import cuzk.control.v1.ProblemReport;
import cuzk4j.cli.prepare.PrepareCommand;
import cuzk4j.command.terminal.Table;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.Protocol;
import cuzk4j.support.Units;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** A daemon's status for people. What needs the operator comes first, in capitals. */
final class StatusText {
    private static final int FAILURES_SHOWN = 5;

    private final DaemonStatus status;

    private StatusText(DaemonStatus status) {
        this.status = status;
    }

    static String of(Address address, DaemonStatus status) {
        StatusText text = new StatusText(status);
        return text.summary(address) + "\n" + text.cards() + "\n" + text.queues() + "\n" + text.parameters()
                + text.failures();
    }

    private Table summary(Address address) {
        MemoryReport memory = status.getMemory();
        Table table = new Table()
                .row(
                        "daemon",
                        "%s, %s, up %s"
                                .formatted(
                                        address,
                                        Protocol.word(status.getHealth()),
                                        Units.clock(status.getUptimeSeconds())))
                .row("version", status.getVersion() + " (commit " + status.getCommit() + ")");
        addProblems(table);
        table.row("can prove", provable());
        addConfig(table, status.getConfig());
        table.row(
                        "jobs",
                        "%d completed, %d failed, %d partitions made again, %d cancelled, %d refused"
                                .formatted(
                                        total(KindReport::getCompleted),
                                        total(KindReport::getFailed),
                                        total(KindReport::getRetries),
                                        total(KindReport::getCancelled),
                                        total(KindReport::getRefused)))
                .row("sealing", sealed(status))
                .row(
                        "memory",
                        "%s of a budget of %s (%s)"
                                .formatted(
                                        Units.bytes(memory.getUsedBytes()),
                                        Units.bytes(memory.getBudgetBytes()),
                                        memory.getBudgetOrigin()));
        if (status.getUploadsWaiting() > 0) {
            table.row("uploads", status.getUploadsWaiting() + " wait for their turn");
        }
        for (CircuitReport circuit : status.getCircuitsList()) {
            if (circuit.getPreparedSaving() > 0) {
                table.row(
                        "could be faster",
                        "a prepared key would save about %.0f%% of the card's time: cuzk4j prepare %s"
                                .formatted(100 * circuit.getPreparedSaving(), circuit.getId()));
            } else if (circuit.getNewestFormatSaving() > 0) {
                table.row(
                        "could be faster",
                        PrepareCommand.adviceToDeriveAgain(circuit.getId(), circuit.getNewestFormatSaving()));
            }
        }
        return table;
    }

    private void addProblems(Table table) {
        for (ProblemReport problem : status.getProblemsList()) {
            table.row(problem.getCritical() ? "CRITICAL" : "WARNING", Protocol.headline(problem));
            problem.getReason().lines().forEach(line -> table.row("", line));
            table.row("", problem.getRemedy());
        }
    }

    private String provable() {
        List<String> ready = status.getCapabilitiesList().stream()
                .filter(Capability::getReady)
                .map(Capability::getCircuit)
                .toList();
        return ready.isEmpty() ? "nothing" : String.join(", ", ready);
    }

    private static void addConfig(Table table, ConfigReport config) {
        if (!config.getMissing()) {
            table.row("config", config.getPath().isEmpty() ? "no file, so the defaults" : config.getPath());
        }
        config.getWarningsList().stream()
                .filter(warning -> !(config.getMissing() && warning.startsWith(config.getPath())))
                .forEach(warning -> table.row("config", warning));
    }

    private long total(ToLongFunction<KindReport> count) {
        return status.getKindsList().stream().mapToLong(count).sum();
    }

    private Table cards() {
        Table table = new Table().row("CARD", "NAME", "FREE", "TOTAL", "BUSY SINCE START", "NOW");
        for (CardReport card : status.getCardsList()) {
            table.row(
                    card.getLabel(),
                    card.getName(),
                    Units.bytes(card.getFreeBytes()),
                    Units.bytes(card.getTotalBytes()),
                    Units.percent(card.getBusySeconds() / Math.max(1, status.getUptimeSeconds())),
                    work(card));
        }
        return table;
    }

    private static String work(CardReport card) {
        if (card.getState() == CardReport.State.OUT) {
            return "TAKEN OUT";
        }
        return card.getCurrentJobId().isEmpty()
                ? card.getState().name().toLowerCase(Locale.ROOT)
                : JobTable.kind(card.getCurrentKindValue()) + " " + card.getCurrentJobId();
    }

    private Table queues() {
        Table table = new Table().row("KIND", "WAITING", "RUNNING", "COMPLETED", "FAILED");
        for (KindReport kind : status.getKindsList()) {
            table.row(
                    JobTable.kind(kind.getKindValue()),
                    kind.getWaiting(),
                    kind.getRunning(),
                    kind.getCompleted(),
                    kind.getFailed());
        }
        return table;
    }

    private Table parameters() {
        Table table = new Table()
                .row("PARAMETERS", "STATE", "CARD", "KEY", "ON THE CARD", "ON THE HOST", "IN THE FILE", "JOBS");
        for (CircuitReport circuit : status.getCircuitsList()) {
            for (KeyPlacement key : circuit.getPlacementsList()) {
                table.row(
                        circuit.getId(),
                        key.getLoaded() ? "loaded" : "loading " + Units.percent(key.getProgress()),
                        status.getCards(key.getCard()).getLabel(),
                        key.getPrepared() ? "prepared" : "plain",
                        Units.bytes(key.getCardBytes()),
                        Units.bytes(key.getHostBytes()),
                        Units.bytes(key.getFileBytes()),
                        circuit.getJobs());
            }
        }
        return table;
    }

    private String failures() {
        return status.getFailuresCount() == 0
                ? ""
                : "\nThe last failures:\n"
                        + JobTable.of(status.getFailuresList().stream()
                                .limit(FAILURES_SHOWN)
                                .toList());
    }

    private static String sealed(DaemonStatus status) {
        long sectors = Math.round(status.getSectorsPerDay());
        return "%d %s in the last %s"
                .formatted(sectors, sectors == 1 ? "sector" : "sectors", Units.span(status.getSectorsCountedSeconds()));
    }
}
