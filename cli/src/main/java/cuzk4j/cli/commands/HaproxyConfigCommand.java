package cuzk4j.cli.commands;

import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import com.google.common.primitives.Ints;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.protocol.Address;
import cuzk4j.server.wire.Messages;
import cuzk4j.support.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "haproxy-config",
        description = "Print an HAProxy configuration that sends each job to a daemon that can prove it.")
public final class HaproxyConfigCommand extends Subcommand {
    /** These need no quotes in HAProxy's syntax, nor in a shell's. */
    private static final Pattern HOST = Pattern.compile("[\\w.:-]+");

    private static final Pattern SOCKET = Pattern.compile("/[\\w./-]+");

    private record Target(Address.Tcp grpc, int statusPort) {}

    @Option(
            names = "--bind",
            paramLabel = "ADDR",
            description = "Where HAProxy listens: Curio's Cuzk.Address (default: 127.0.0.1:9820).")
    private Address bind = new Address.Tcp("127.0.0.1", 9820);

    @Parameters(
            paramLabel = "HOST:PORT:STATUS_PORT",
            arity = "1..*",
            description = "A daemon, with the ports of its daemon.listen and its daemon.status_listen.")
    private List<String> daemons = List.of();

    @Override
    protected void run() throws IOException {
        List<Target> targets = daemons.stream().map(this::target).toList();
        require(targets.stream().map(Target::grpc).distinct().count() == targets.size(), "a daemon is named twice");
        require(
                targets.stream().noneMatch(target -> target.grpc().equals(bind)),
                "--bind is the address of a daemon; choose another port");
        StringBuilder routes = new StringBuilder();
        StringBuilder backends = new StringBuilder();
        for (ProofKind kind : ProofKind.values()) {
            // A daemon that fails at once has the fewest calls, and would get all of a PoSt's attempts.
            String balance = KindPolicy.of(kind).deadline() ? "roundrobin" : "leastconn";
            String later = kind.id() + "_later";
            backends.append(checked(kind.id(), balance, "/health/" + kind.id(), "status 200", targets))
                    .append(checked(
                            later, balance, "/health/" + kind.id(), "rstring ^(paused|starting|draining)", targets));
            for (String backend : List.of(kind.id(), later)) {
                routes.append("    use_backend %s if { var(txn.kind) -m int %d } { nbsrv(%s) gt 0 }\n"
                        .formatted(backend, Messages.onWire(kind).getNumber(), backend));
            }
        }
        backends.append("\n# For questions, and for a kind that no daemon can prove. The answer then says why.")
                .append(checked("healthy", "roundrobin", "/health", "status 200", targets))
                .append("\n# A daemon that systemd is restarting fails every check, but its socket holds calls.\n")
                .append("backend unchecked\n    balance roundrobin\n")
                .append(servers(targets, false));
        String template = Resources.toString(
                Resources.getResource(HaproxyConfigCommand.class, "haproxy.cfg"), StandardCharsets.UTF_8);
        out().print(template.replace("@BIND@", spelled(bind))
                .replace(
                        "@ARGUMENTS@",
                        bind
                                + targets.stream()
                                        .map(target -> " " + target.grpc() + ":" + target.statusPort())
                                        .collect(joining()))
                .replace("@ROUTES@\n", routes)
                .replace("@BACKENDS@", backends));
    }

    private Target target(String text) {
        int colon = text.lastIndexOf(':');
        Integer statusPort = Ints.tryParse(text.substring(colon + 1));
        try {
            if (statusPort != null
                    && statusPort > 0
                    && statusPort <= 65535
                    && colon > 0
                    && Address.parse(text.substring(0, colon)) instanceof Address.Tcp grpc
                    && grpc.port() != statusPort) {
                return new Target(grpc, statusPort);
            }
        } catch (IllegalArgumentException _) {
            // Its message would name other forms than this one.
        }
        throw new CommandLine.ParameterException(
                spec.commandLine(),
                "'" + Text.oneLine(text) + "' is not HOST:PORT:STATUS_PORT, such as gpu1:9820:9821");
    }

    private String checked(String name, String balance, String path, String expected, List<Target> targets) {
        return """

                backend %s
                    balance %s
                    option httpchk
                    http-check connect default proto h1
                    http-check send meth GET uri %s
                    http-check expect %s
                """.formatted(name, balance, path, expected) + servers(targets, true);
    }

    private String servers(List<Target> targets, boolean checked) {
        return IntStream.range(0, targets.size())
                .mapToObj(index -> "    server gpu%d %s%s\n"
                        .formatted(
                                index + 1,
                                spelled(targets.get(index).grpc()),
                                checked ? " check port " + targets.get(index).statusPort() : ""))
                .collect(joining());
    }

    /** As HAProxy reads it. */
    private String spelled(Address address) {
        return switch (address) {
            case Address.Tcp(String host, int port) -> {
                require(
                        HOST.matcher(host).matches() && port > 0,
                        Text.oneLine(address.toString()) + " needs a host's name or address, and a port above 0");
                yield (host.contains(":") ? "ipv6@" : "") + host + ":" + port;
            }
            case Address.Unix(Path path) -> {
                require(
                        SOCKET.matcher(path.toString()).matches(),
                        "--bind needs a socket's whole path, in letters, digits and . _ - /");
                yield path + " mode 660";
            }
        };
    }
}
