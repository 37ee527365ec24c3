package cuzk4j.cli.doctor;

import cuzk4j.cli.doctor.Account.Obstacle;
import cuzk4j.cli.doctor.Findings.Fault;
import cuzk4j.command.options.PackagedService;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.TlsFiles;
import cuzk4j.server.config.Config;
import cuzk4j.support.Text;
import java.io.IOException;
import java.net.BindException;
import java.net.ServerSocket;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** Whether the daemon could listen, and Curio connect. Nothing is dialled, since that would start a socket unit's service. */
final class ListenChecks {
    private static final String STOP_THE_OTHER =
            "stop the daemon that listens there; to examine it instead, give --addr";
    private static final String OWN_ADDRESS = "set daemon.listen to an address of this host, or 0.0.0.0";
    private static final int FILE_TYPE = 0xf000;
    private static final int SOCKET = 0xc000;
    private static final int SET_GROUP = 02000;

    private final Deployment deployment;
    private final Account user;
    private final Findings findings;

    ListenChecks(Deployment deployment, Findings findings) {
        this.deployment = deployment;
        this.user = deployment.daemon();
        this.findings = findings;
    }

    void run(Config config) throws IOException {
        if (deployment.service()) {
            service(PackagedService.HERE.socket(), config.listen());
        } else if (config.listen() instanceof Address.Unix socket) {
            if (findings.check("listen", "change daemon.listen", () -> unix(socket.path()))) {
                curio(socket.path());
            }
        } else if (config.listen() instanceof Address.Tcp tcp) {
            findings.check("listen", OWN_ADDRESS, () -> tcp(tcp));
        }
        Address.Tcp page = config.monitor().statusListen();
        if (page != null && !deployment.service()) {
            statusPage(page);
        }
        TlsFiles tls = config.transport().tls();
        if (tls != null) {
            findings.check(
                    "tls",
                    "name PEM files; this converts a key: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW",
                    () -> tls(tls));
        }
    }

    /** The service listens on its unit's socket, and also on {@code daemon.listen}. */
    void service(Path socket, Address listen) throws IOException {
        findings.ok("listen", "the socket unit listens on " + socket);
        if (listen instanceof Address.Tcp tcp) {
            servicePort(tcp, PackagedService.isBound(socket));
        } else if (listen instanceof Address.Unix other && !other.path().equals(socket)) {
            findings.check("listen", "change daemon.listen", () -> {
                if (!deployment.canWrite(other.path()) && !PackagedService.isBound(other.path())) {
                    throw new Fault(
                            "the service may not create " + other.path(),
                            "remove daemon.listen, and point Curio at unix://%s; or add ListenStream=%s with: systemctl edit cuzk4j.socket"
                                    .formatted(socket, other.path()));
                }
                return "the service listens on " + other.path() + " too";
            });
        }
        curio(socket);
    }

    private void servicePort(Address.Tcp address, boolean unitIsUp) {
        try {
            String free = tcp(address);
            if (unitIsUp) {
                findings.warning(
                        "listen",
                        "nothing listens on " + address + ", so a Curio that calls it is cut off",
                        "start the service, or restart it if daemon.listen has changed: systemctl restart cuzk4j");
            } else {
                findings.ok("listen", free + ", and the service will listen there too");
            }
        } catch (Fault inUse) {
            if (unitIsUp) {
                findings.ok(
                        "listen",
                        address
                                + " is in use, as it is while the service runs; 'cuzk4j status' says if by another program");
            } else {
                findings.fault("listen", address + " is in use", STOP_THE_OTHER);
            }
        } catch (IOException e) {
            findings.fault("listen", String.valueOf(e.getMessage()), OWN_ADDRESS);
        }
    }

    private String unix(Path socket) throws IOException {
        if (Files.exists(socket, LinkOption.NOFOLLOW_LINKS)) {
            if (((int) Files.getAttribute(socket, "unix:mode", LinkOption.NOFOLLOW_LINKS) & FILE_TYPE) != SOCKET) {
                throw new Fault(socket + " exists, and is not a socket", "move it away, or change daemon.listen");
            }
            if (PackagedService.isBound(socket)) {
                throw new Fault(socket + " is in use", STOP_THE_OTHER);
            }
        }
        Path directory = socket.toAbsolutePath().resolveSibling("");
        if (!user.canCreate(directory)) {
            List<Obstacle> above = user.obstacles(Account.nearestExisting(directory), AccessMode.EXECUTE);
            String own = "install -d -o %s %s".formatted(Text.shellWord(user.name()), Text.shellWord(directory));
            throw new Fault(
                    user.name() + " cannot create " + socket,
                    "use our socket unit, or change daemon.listen, or "
                            + (above.isEmpty() ? "as root, run: " : Obstacle.remedy(above) + " && ")
                            + own);
        }
        return user.name() + " can create " + socket;
    }

    private static String tcp(Address.Tcp address) throws IOException {
        try (ServerSocket trial = new ServerSocket()) {
            trial.bind(address.resolve());
        } catch (BindException e) {
            if (String.valueOf(e.getMessage()).contains("in use")) {
                throw new Fault(address + " is in use", STOP_THE_OTHER);
            }
            throw new IOException("cannot listen on " + address + ": " + e.getMessage(), e);
        }
        return address + " is free";
    }

    private void statusPage(Address.Tcp address) {
        try {
            findings.ok("status page", tcp(address));
        } catch (IOException | Fault e) {
            findings.warning("status page", e.getMessage() + ", so there would be none", "change daemon.status_listen");
        }
    }

    /** The socket's mode is 0660. */
    private void curio(Path socket) {
        if (deployment.curio().isEmpty()) {
            findings.note(
                    "curio",
                    "only %s and its group can open the socket; --curio-user NAME checks Curio's user"
                            .formatted(user.name()));
            return;
        }
        Account curio = deployment.curio().get();
        findings.check("curio", "run doctor as root", () -> {
            Path directory = Account.nearestExisting(socket.toAbsolutePath().resolveSibling(""));
            List<Obstacle> obstacles = curio.obstacles(directory, AccessMode.EXECUTE);
            if (!obstacles.isEmpty()) {
                throw new Fault(curio.name() + " cannot reach " + socket, Obstacle.remedy(obstacles));
            }
            long group = groupOf(socket, directory);
            if (!curio.isRoot() && curio.uid() != user.uid() && !curio.groups().contains(group)) {
                throw new Fault(
                        curio.name() + " cannot open " + socket + ", which is for " + user.name() + " and group "
                                + group,
                        group == 0
                                ? "run the daemon as Curio's user, or use our socket unit"
                                : "as root, run: usermod -aG %d %s, and then restart Curio"
                                        .formatted(group, Text.shellWord(curio.name())));
            }
            return curio.name() + " can open the socket";
        });
    }

    private long groupOf(Path socket, Path directory) throws IOException {
        if (deployment.service() && Files.exists(socket)) {
            return Account.number(socket, "gid");
        }
        boolean inherited = ((int) Files.getAttribute(directory, "unix:mode") & SET_GROUP) != 0;
        return inherited ? Account.number(directory, "gid") : user.groups().getFirst();
    }

    private String tls(TlsFiles files) throws IOException {
        for (Path file : List.of(files.certificate(), files.key(), files.peerAuthority())) {
            if (Files.notExists(file)) {
                throw new Fault(file + " does not exist", "correct the path in the configuration");
            }
            if (!user.obstacles(file, AccessMode.READ).isEmpty()) {
                throw new Fault(
                        user.name() + " cannot read " + file,
                        "make %s its owner, in a directory that it can enter".formatted(user.name()));
            }
        }
        files.serverContext();
        return "the certificate, the key and the callers' authority can be used";
    }
}
