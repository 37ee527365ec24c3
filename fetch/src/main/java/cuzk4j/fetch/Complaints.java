package cuzk4j.fetch;

import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.support.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;

/** What each gateway last did wrong. Its first fault is shown at once, so that the user need not wait for the retries. */
final class Complaints {
    private final PublishedFile file;
    private final PrintWriter err;
    private final Map<Gateway, String> latest = new LinkedHashMap<>();

    Complaints(PublishedFile file, PrintWriter err) {
        this.file = file;
        this.err = err;
    }

    synchronized void add(Gateway gateway, IOException failure) {
        // A connection that we interrupt ourselves fails too.
        if (!Thread.currentThread().isInterrupted()) {
            String text = gateway.describe(failure);
            if (latest.put(gateway, text) == null) {
                err.println(file.label() + ": " + text);
            }
        }
    }

    /** For a download that ends with so many bytes on the disk. */
    synchronized CommandFailure failure(long keptBytes) {
        String remedy = keptBytes == 0
                ? "--gateway names another gateway."
                : Units.bytes(keptBytes) + " are kept. Run the command again to resume.";
        return new CommandFailure("cannot download %s (%s):\n  %s\n%s"
                .formatted(file.label(), file.entry().cid(), String.join("\n  ", latest.values()), remedy));
    }
}
