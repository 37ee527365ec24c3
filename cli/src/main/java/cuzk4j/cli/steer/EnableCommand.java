package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "enable", description = "Test a card that was taken out, and return it to service.")
public final class EnableCommand extends SteeringCommand {
    @Parameters(paramLabel = "CARD", description = "Its number in cuzk4j status.")
    private String card = "";

    @Override
    void run(DaemonClient daemon) {
        require(card.matches("\\d{1,4}"), "'" + card + "' is not a card: give its number in cuzk4j status, such as 0");
        int index = Integer.parseInt(card);
        boolean wasOut = showing("testing card " + index, () -> daemon.enable(index));
        out().println("card " + index + (wasOut ? " passed its test, and is in service" : " was in service already"));
    }
}
