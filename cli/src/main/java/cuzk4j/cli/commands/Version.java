package cuzk4j.cli.commands;

import cuzk4j.server.config.Release;
import picocli.CommandLine.IVersionProvider;

/** What {@code --version} prints. */
public final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
        return new String[] {"cuzk4j " + Release.version() + " (commit " + Release.commit() + ")"};
    }
}
