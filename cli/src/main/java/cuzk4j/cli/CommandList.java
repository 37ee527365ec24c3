package cuzk4j.cli;

import com.google.common.collect.Maps;
import java.util.Set;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;

/** The commands in {@code --help}: an operator's first, and then the developers' under their own heading. */
final class CommandList implements IHelpSectionRenderer {
    private static final Set<String> FOR_DEVELOPERS = Set.of("sample", "setup", "circuit", "witness");

    @Override
    public String render(Help help) {
        String developers = list(help, true);
        return list(help, false) + (developers.isEmpty() ? "" : help.createHeading("%nFor developers:%n") + developers);
    }

    private static String list(Help help, boolean forDevelopers) {
        return help.commandList(
                Maps.filterKeys(help.subcommands(), name -> FOR_DEVELOPERS.contains(name) == forDevelopers));
    }
}
