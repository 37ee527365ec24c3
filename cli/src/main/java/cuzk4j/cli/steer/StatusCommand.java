package cuzk4j.cli.steer;

import cuzk4j.client.DaemonClient;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show what a daemon is doing: the one at --addr, or else at daemon.listen.")
public final class StatusCommand extends FleetCommand {
    @Option(names = "--json", description = "Print it as JSON.")
    private boolean json;

    @Option(names = "--metrics", description = "Print its metrics instead, in Prometheus's format.")
    private boolean metrics;

    @Override
    void steer() throws IOException {
        require(!(json && metrics), "choose one of --json and --metrics");
        require(!(metrics && several()), "--metrics prints one daemon's: give --addr once");
        if (metrics) {
            printEach("asking", DaemonClient::metrics);
        } else if (json) {
            printJson(ask("asking", DaemonClient::daemonStatus), status -> status);
        } else {
            printEach("asking", daemon -> StatusText.of(daemon.address(), daemon.account()));
        }
    }
}
