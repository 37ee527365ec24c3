package cuzk4j.cli.doctor;

import cuzk4j.cli.prepare.PrepareCommand;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.filecoin.params.PreparedChoice;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.prepare.Payoff;
import cuzk4j.math.Workers;
import cuzk4j.support.Units;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Which prepared key a circuit would be proved with, and what one would gain. {@code options} are for the remedies. */
final class PreparedChecks {
    private PreparedChecks() {}

    /** Returns whether there is one to use. With {@code whole}, all of it is read. */
    static boolean run(
            CircuitId id, ParameterStore store, Account user, boolean whole, String options, Findings findings) {
        PreparedChoice choice = store.prepared(id);
        choice.passedOver().forEach(reason -> passedOver(id, reason, options, findings));
        if (choice.file().isEmpty()) {
            if (choice.passedOver().isEmpty()) {
                wouldPay(id, options, findings);
            }
            return false;
        }
        Path file = choice.file().get();
        List<Account.Obstacle> obstacles = user.obstacles(file, AccessMode.READ);
        if (!obstacles.isEmpty()) {
            findings.warning(
                    id.toString(),
                    "a prepared key is passed over: " + user.name() + " cannot read " + file,
                    Account.Obstacle.remedy(obstacles));
            return false;
        }
        try {
            if (whole) {
                PreparedFile.requireIntact(file, store.verifyingKey(id), Workers.common());
            }
        } catch (ParameterException e) {
            passedOver(id, String.valueOf(e.getMessage()), options, findings);
            return false;
        }
        findings.ok(id.toString(), "its prepared key is " + file);
        if (choice.format() != KeyFormat.NEWEST) {
            wouldPayAgain(id.toString(), Payoff.of(id.circuit()).savingOver(choice.format()), options, findings);
        }
        return true;
    }

    static void passedOver(CircuitId id, String reason, String options, Findings findings) {
        findings.warning(
                id.toString(),
                "a prepared key is passed over: " + reason,
                "remove that file, and run: cuzk4j prepare " + id + options);
    }

    static void wouldPay(CircuitId id, String options, Findings findings) {
        Payoff payoff = Payoff.of(id.circuit());
        if (payoff.pays()) {
            findings.note(
                    id.toString(),
                    String.format(
                            Locale.ROOT,
                            "a prepared key of %s would save about %.0f%% of the card's time, and %.0f%% on a sector"
                                    + " of zeros: cuzk4j prepare %s%s",
                            Units.bytes(payoff.fileBytes()),
                            100 * (1 - payoff.timeRatio()),
                            100 * (1 - payoff.usualTimeRatio()),
                            id,
                            options));
        }
    }

    /** {@code saving} is {@link Payoff#savingOver} the key that is there. */
    static void wouldPayAgain(String id, double saving, String options, Findings findings) {
        if (saving > 0) {
            findings.note(id, PrepareCommand.adviceToDeriveAgain(id, saving) + options);
        }
    }
}
