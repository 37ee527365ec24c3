package cuzk4j.cli.doctor;

import cuzk.control.v1.CardReport;
import cuzk.control.v1.CircuitReport;
import cuzk.control.v1.ConfigReport;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.KeyPlacement;
import cuzk.v1.GPUStatus;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.OlderDaemonException;
import cuzk4j.command.terminal.Units;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.backend.Footprint;
import java.util.List;

/** What a running daemon says of itself. */
final class DaemonChecks {
    private final List<CircuitId> circuits;
    private final Findings findings;

    DaemonChecks(List<CircuitId> circuits, Findings findings) {
        this.circuits = circuits;
        this.findings = findings;
    }

    /** Returns whether the daemon has no fault. */
    boolean run(DaemonClient daemon) {
        int before = findings.faults();
        if (findings.check("daemon", "start it, or correct --addr", () -> "answers, with " + cardNames(daemon))) {
            try {
                examine(daemon.daemonStatus());
            } catch (OlderDaemonException _) {
                examineOlder(daemon);
            }
        }
        return findings.faults() == before;
    }

    private static String cardNames(DaemonClient daemon) {
        return String.join(
                ", ",
                daemon.status().getGpusList().stream().map(GPUStatus::getName).toList());
    }

    /** 0.1.0 adds a card's trouble to its name. */
    private void examineOlder(DaemonClient daemon) {
        findings.warning(
                "daemon",
                "it is older than this command, and does not tell which circuits it can serve",
                "give --prove to try them, or upgrade it");
        daemon.status().getGpusList().stream()
                .filter(card -> card.getName().contains("(out of service"))
                .forEach(card -> findings.fault("card " + card.getOrdinal(), card.getName(), "restart the daemon"));
    }

    private void examine(DaemonStatus status) {
        switch (status.getPhase()) {
            case SERVING -> findings.ok("daemon", "version " + status.getVersion());
            case STARTING -> findings.warning("daemon", "it is starting, and calls wait", "run doctor again later");
            default -> findings.fault("daemon", "it is stopping", "start it again once it has stopped");
        }
        if (status.getPaused()) {
            findings.warning("daemon", "sealing is paused", "cuzk4j resume");
        }
        config(status.getConfig());
        findings.ok(
                "memory",
                "a budget of %s (%s)"
                        .formatted(
                                Units.bytes(status.getMemory().getBudgetBytes()),
                                status.getMemory().getBudgetOrigin()));
        status.getCardsList().forEach(this::card);
        for (CircuitId id : circuits) {
            status.getCircuitsList().stream()
                    .filter(circuit -> circuit.getId().equals(id.toString()))
                    .forEach(circuit -> circuit(id, circuit));
        }
    }

    private void config(ConfigReport config) {
        if (config.getMissing()) {
            findings.warning(
                    "config",
                    "the daemon's " + config.getPath() + " does not exist, so it uses the defaults",
                    "correct its --config, or write the file, and restart it");
        }
        if (!config.getReloadProblem().isEmpty()) {
            findings.fault(
                    "config",
                    "the daemon would not start again: " + config.getReloadProblem(),
                    "correct the file, and run: cuzk4j reload");
        }
        if (config.getNeedsRestartCount() > 0) {
            findings.note("config", "a restart would change " + String.join(", ", config.getNeedsRestartList()));
        }
    }

    private void card(CardReport card) {
        String subject = "card " + card.getIndex();
        if (card.getState() == CardReport.State.OUT) {
            findings.fault(
                    subject,
                    "it is taken out: " + card.getProblem(),
                    "once nvidia-smi shows it well, run: cuzk4j enable " + card.getIndex());
        } else if (!card.getWaitingForMemory().isEmpty()) {
            findings.warning(subject, card.getWaitingForMemory(), "stop the program that nvidia-smi shows holding it");
        }
    }

    private void circuit(CircuitId id, CircuitReport circuit) {
        if (!circuit.getUnavailable().isEmpty()) {
            findings.fault(
                    id.toString(),
                    "the daemon cannot serve it: " + circuit.getUnavailable(),
                    "on the daemon's host, this names the remedy: cuzk4j doctor --digests -c FILE");
        }
        for (KeyPlacement key : circuit.getPlacementsList()) {
            Footprint homes = new Footprint(key.getCardBytes(), key.getHostBytes(), key.getFileBytes());
            findings.ok(id.toString(), "card " + key.getCard() + ": " + PlanChecks.describe(homes));
        }
        if (!circuit.getPreparedProblem().isEmpty()) {
            PreparedChecks.passedOver(id, circuit.getPreparedProblem(), "", findings);
        } else if (circuit.getPreparedSaving() > 0) {
            PreparedChecks.wouldPay(id, "", findings);
        }
    }
}
