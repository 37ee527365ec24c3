package cuzk4j.cli.steer;

import cuzk.control.v1.ReloadResponse;
import cuzk4j.command.terminal.Table;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "reload", description = "Make a daemon read its configuration again, as SIGHUP does.")
public final class ReloadCommand extends FleetCommand {
    @Override
    void steer() throws IOException {
        printEach("reloading", daemon -> describe(daemon.reload()));
    }

    private static String describe(ReloadResponse reload) {
        Table table = new Table().row("read", reload.getPath().isEmpty() ? "no file" : reload.getPath());
        reload.getAppliedList().forEach(key -> table.row("took effect", key));
        reload.getNeedsRestartList().forEach(key -> table.row("needs a restart", key));
        if (reload.getAppliedCount() + reload.getNeedsRestartCount() == 0) {
            table.row("changed", "nothing");
        }
        reload.getWarningsList().forEach(warning -> table.row("warning", warning));
        return table.toString();
    }
}
