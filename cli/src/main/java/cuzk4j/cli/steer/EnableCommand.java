package cuzk4j.cli.steer;

import cuzk.control.v1.CardReport;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.groth16.backend.CardId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** A number may also be a card's place, which the metrics give. Where that leaves a choice, a card that is out is meant. */
@Command(name = "enable", description = "Test a card that was taken out, and return it to service.")
public final class EnableCommand extends SteeringCommand {
    @Parameters(paramLabel = "CARD", description = "Its PCI address, its UUID, or its number in cuzk4j status.")
    private CardId wanted = CardId.numbered(0);

    @Override
    void run(DaemonClient daemon) {
        List<CardReport> cards = daemon.account().getCardsList();
        CardReport card = Stream.concat(
                        cards.stream().filter(each -> names(each).contains(wanted.name())),
                        cards.stream().filter(each -> each.getIndex() == wanted.ordinal()))
                .min(Comparator.comparing(each -> each.getState() != CardReport.State.OUT))
                .orElseThrow(() -> new CommandFailure("there is no %s: the daemon has %s"
                        .formatted(
                                wanted, cards.stream().map(CardReport::getLabel).toList())));
        String name = "card " + card.getLabel();
        boolean wasOut = showing("testing " + name, () -> daemon.enable(card.getIndex()));
        out().println(name + (wasOut ? " passed its test, and is in service" : " was in service already"));
    }

    /** The number comes from the label, since a card that never opened has no ordinal in its report. */
    private static List<String> names(CardReport card) {
        return List.of(card.getLabel().replaceFirst(" .*", ""), card.getPciAddress(), card.getUuid());
    }
}
