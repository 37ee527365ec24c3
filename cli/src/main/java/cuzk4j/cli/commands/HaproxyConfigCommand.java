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
            routes.append("    use_backend %1$s if { var(txn.kind) -m int %2$d } { nbsrv(%1$s) gt 0 }\n"
                    .formatted(kind.id(), Messages.onWire(kind).getNumber()));
            backends.append(backends(kind, targets));
        }
        backends.append("\n# For questions. Its checks are the first to fail in a restart, and the last to pass.\n")
                .append("backend healthy\n    balance roundrobin\n")
                .append(check("/health", "status 200"))
                .append(each(targets, "server %1$s %2$s check port %3$d inter 200ms fall 1 rise 10"))
                .append("""

                        # For a kind that no daemon offers. One that systemd is restarting fails every check, but its socket holds calls.
                        # Any other answers with the reason.
                        backend unchecked
                            balance roundrobin
                        """)
                .append(each(targets, "use-server %1$s unless { srv_is_up(healthy/%1$s) }"))
                .append(each(targets, "server %1$s %2$s"));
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
        throw wrongUsage("'" + Text.oneLine(text) + "' is not HOST:PORT:STATUS_PORT, such as gpu1:9820:9821");
    }

    /** The ready daemons, and as their backups those that have the parameters. A second backend holds the backups' checks. */
    private String backends(ProofKind kind, List<Target> targets) {
        // A daemon that fails at once has the fewest calls, and would get all of a PoSt's attempts.
        // Held sealing goes to the first backup alone, so that one daemon counts what its attempts cost.
        String choice = KindPolicy.of(kind).deadline()
                ? "    balance roundrobin\n    option allbackups\n"
                : "    balance leastconn\n";
        String resend = kind == ProofKind.WINNING_POST ? """
                    # Curio has one attempt, so a request whose daemon dies is sent to another.
                    option http-buffer-request
                    retry-on conn-failure empty-response junk-response
                """ : "";
        String path = "/health/" + kind.id();
        String able = kind.id() + "_able";
        return "\nbackend " + kind.id() + "\n" + choice + resend
                + check(path, "status 200")
                + each(targets, "server %1$s %2$s check port %3$d observe layer4 error-limit 1 on-error mark-down")
                + each(targets, "server %1$s_later %2$s backup track " + able + "/%1$s")
                + "\nbackend " + able + "\n"
                + check(path, "rstring ^(serving|paused|starting|draining)")
                + each(targets, "server %1$s %2$s check port %3$d");
    }

    private static String check(String path, String expected) {
        return """
                    option httpchk
                    http-check connect default proto h1
                    http-check send meth GET uri %s
                    http-check expect %s
                """.formatted(path, expected);
    }

    /** One line for each daemon. The format takes its name, its address and its status port. */
    private String each(List<Target> targets, String format) {
        return IntStream.range(0, targets.size())
                .mapToObj(index -> "    "
                        + format.formatted(
                                "gpu" + (index + 1),
                                spelled(targets.get(index).grpc()),
                                targets.get(index).statusPort())
                        + "\n")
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
