package cuzk4j.cli.doctor;

import static java.util.stream.Collectors.joining;

import cuzk.control.v1.Capability;
import cuzk.control.v1.CircuitReport;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.KeyPlacement;
import cuzk.control.v1.ProblemReport;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.DaemonException;
import cuzk4j.command.terminal.FailureText;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.protocol.Protocol;
import cuzk4j.support.Units;
import java.util.ArrayList;
import java.util.List;

/**
 * Prints what a running daemon says of itself. A critical problem fails the check, and any other is a warning.
 *
 * @param circuits what concerns only other circuits is left out
 */
record DaemonChecks(List<CircuitId> circuits, Findings findings) {

    /** Returns the circuits that the daemon can prove now. */
    List<CircuitId> run(DaemonClient daemon) {
        DaemonStatus status;
        try {
            status = daemon.account();
        } catch (DaemonException e) {
            findings.fault("daemon", FailureText.describe(e), "start or restart it, or correct --addr");
            return List.of();
        }
        health(status);
        status.getProblemsList().stream()
                .filter(problem -> problem.getCircuit().isEmpty() || isChosen(problem.getCircuit()))
                .forEach(this::problem);
        findings.ok(
                "memory",
                "a budget of %s (%s)"
                        .formatted(
                                Units.bytes(status.getMemory().getBudgetBytes()),
                                status.getMemory().getBudgetOrigin()));
        status.getCircuitsList().stream()
                .filter(circuit -> isChosen(circuit.getId()))
                .forEach(circuit -> keys(circuit, status));
        List<CircuitId> ready = new ArrayList<>();
        for (Capability each : status.getCapabilitiesList()) {
            if (isChosen(each.getCircuit()) && each.getReady()) {
                ready.add(CircuitId.parse(each.getCircuit()));
            } else if (isChosen(each.getCircuit()) && status.getProblem().isEmpty()) {
                findings.note(each.getCircuit(), "it cannot be proved now: " + each.getReason());
            }
        }
        return circuits.stream().filter(ready::contains).toList();
    }

    private boolean isChosen(String circuit) {
        return circuits.stream().anyMatch(id -> id.toString().equals(circuit));
    }

    private void health(DaemonStatus status) {
        String word = Protocol.word(status.getHealth());
        if (status.getProblem().isEmpty()) {
            String cards = status.getCardsList().stream()
                    .map(card -> ("card " + card.getLabel() + " " + card.getName()).strip())
                    .collect(joining(", "));
            findings.ok("daemon", "%s, version %s, with %s".formatted(word, status.getVersion(), cards));
        } else {
            findings.fault(
                    "daemon",
                    word + ": " + status.getProblem(),
                    "see to any problem below, or wait, and run doctor again");
        }
    }

    private void problem(ProblemReport problem) {
        String subject = problem.getCircuit().isEmpty() ? "daemon" : problem.getCircuit();
        String text = Protocol.headline(problem) + "\n" + problem.getReason();
        if (problem.getCritical()) {
            findings.fault(subject, text, problem.getRemedy());
        } else {
            findings.warning(subject, text, problem.getRemedy());
        }
    }

    private void keys(CircuitReport circuit, DaemonStatus status) {
        for (KeyPlacement key : circuit.getPlacementsList()) {
            Footprint tiers = new Footprint(key.getCardBytes(), key.getHostBytes(), key.getFileBytes());
            findings.ok(
                    circuit.getId(),
                    "card " + status.getCards(key.getCard()).getLabel() + ": " + PlanChecks.describe(tiers));
        }
        if (circuit.getPreparedProblem().isEmpty() && circuit.getPreparedSaving() > 0) {
            PreparedChecks.wouldPay(CircuitId.parse(circuit.getId()), "", findings);
        }
        PreparedChecks.wouldPayAgain(circuit.getId(), circuit.getNewestFormatSaving(), "", findings);
    }
}
