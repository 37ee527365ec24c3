package cuzk4j.server;

import static cuzk4j.server.Waiting.assertRefused;
import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.window;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk.control.v1.FailureCause;
import cuzk4j.client.DaemonClient;
import cuzk4j.client.DaemonException;
import cuzk4j.protocol.TlsFiles;
import io.grpc.Status.Code;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import java.io.IOException;
import java.math.BigInteger;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who can reach the daemon, and how it takes its address. */
@Tag("slow")
class AccessTest {
    @TempDir
    Path directory;

    private Path socket() {
        return directory.resolve("cuzk.sock");
    }

    private TestDaemon onSocket() throws IOException {
        return TestDaemon.ready(directory, Map.of("daemon.listen", "unix://" + socket()));
    }

    @Test
    void theSocketIsForItsGroupAndIsRemovedAtTheEnd() throws IOException {
        try (TestDaemon _ = onSocket()) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket())))
                    .isEqualTo("rw-rw----");
        }
        assertThat(socket()).doesNotExist();
        try (DaemonClient client = DaemonClient.connect(socket().toString())) {
            assertThatThrownBy(client::status)
                    .hasMessage("no answer from a daemon at unix://" + socket() + ": no such socket");
        }
    }

    @Test
    void aSecondDaemonRefusesAnAddressInUse() throws IOException {
        try (TestDaemon unix = onSocket();
                TestDaemon tcp = TestDaemon.ready(directory)) {
            assertThatIOException().isThrownBy(this::onSocket).withMessageContaining("cuzk.sock: the socket is in use");
            assertThatIOException()
                    .isThrownBy(() -> TestDaemon.ready(
                            directory,
                            Map.of("daemon.listen", tcp.daemon.address().toString())))
                    .withMessage("cannot listen on " + tcp.daemon.address() + ": Address already in use");
            unix.assertProves(window(1));
        }
    }

    @Test
    void aStaleSocketIsReplacedButAnotherFileIsNot() throws IOException {
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(socket()))
                .close();
        try (TestDaemon daemon = onSocket()) {
            daemon.assertProves(window(1));
        }

        Files.writeString(socket(), "notes");
        assertThatIOException().isThrownBy(this::onSocket).withMessageContaining("is not a socket");
        assertThat(socket()).hasContent("notes");
    }

    @Test
    void aRemovedSocketIsMadeAgainEachTime() throws IOException {
        Path nested = directory.resolve("run/cuzk.sock");
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("daemon.listen", nested.toString()))) {
            daemon.assertProves(window(1));
            for (int round = 0; round < 2; round++) {
                Files.move(directory.resolve("run"), directory.resolve("gone" + round));
                try (DaemonClient newcomer = DaemonClient.connect(nested.toString())) {
                    until(() -> get(newcomer.attempt(window(2))).proved());
                }
            }
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(nested)))
                    .isEqualTo("rw-rw----");
            daemon.assertProves(window(3));
        }
        assertThat(nested).doesNotExist();
    }

    @Test
    void healthSaysSoWhileTheSocketCannotBeMadeAgain() throws IOException {
        try (TestDaemon daemon = onSocket()) {
            assertThat(daemon.health()).isEqualTo(ServingStatus.SERVING);
            Files.move(
                    Files.writeString(directory.resolve("notes"), "notes"), socket(), StandardCopyOption.ATOMIC_MOVE);

            until(() -> daemon.health() == ServingStatus.NOT_SERVING);
            assertThat(daemon.client.daemonStatus().getProblem()).contains("cuzk.sock", "is not a socket");

            Files.delete(socket());
            until(() -> daemon.health() == ServingStatus.SERVING);
        }
    }

    @Test
    void theStatusPortIsNamedForWhatItIs() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory);
                DaemonClient client = DaemonClient.connect(
                        daemon.daemon.monitor().address().orElseThrow().toString())) {
            assertThatThrownBy(client::daemonStatus).hasMessageContainingAll("daemon.status_listen", "daemon.listen");
        }
    }

    @Test
    void theAllowListDecidesWhoMayCall() throws IOException {
        try (TestDaemon listed = TestDaemon.ready(directory, Map.of("daemon.allow", "['127.0.0.0/30']"));
                TestDaemon unlisted = TestDaemon.ready(directory, Map.of("daemon.allow", "['127.0.0.2']"))) {
            listed.assertProves(window(1));
            assertRefused(
                    () -> unlisted.client.prove(WireRequests.padded(window(1), 3 * WireRequests.MIB)),
                    Code.PERMISSION_DENIED,
                    "127.0.0.1 is not in the daemon's allow-list");
            assertRefused(unlisted.client::status, Code.PERMISSION_DENIED, "daemon.allow");
            assertRefused(() -> unlisted.client.pause(false), Code.PERMISSION_DENIED, "daemon.allow");
            assertThat(get(unlisted.client.attempt(window(1))).cause()).isEqualTo(FailureCause.DENIED);
        }
    }

    @Test
    void listeningBeyondLoopbackWithNoProtectionIsWarnedOf() throws IOException {
        try (LogLines log = new LogLines()) {
            TestDaemon.ready(directory).close();
            TestDaemon.ready(directory, Map.of("daemon.listen", "0.0.0.0:0", "daemon.allow", "['::1']"))
                    .close();
            assertThat(log.lines).noneMatch(line -> line.contains("anybody"));

            TestDaemon.ready(directory, Map.of("daemon.listen", "0.0.0.0:0")).close();
            assertThat(log.lines).anyMatch(line -> line.startsWith("WARN anybody who can reach 0.0.0.0:"));
        }
    }

    @Test
    void mutualTlsAdmitsOnlyKnownCertificates() throws Exception {
        TlsFiles server = identity("server", "curio");
        TlsFiles curio = identity("curio", "server");
        TlsFiles stranger = identity("stranger", "server");
        try (TestDaemon daemon = TestDaemon.ready(directory, settings(server));
                DaemonClient known =
                        DaemonClient.connect(daemon.daemon.address().toString(), curio);
                DaemonClient unknown =
                        DaemonClient.connect(daemon.daemon.address().toString(), stranger)) {
            daemon.assertProves(known.prove(WireRequests.padded(window(1), 2 * WireRequests.MIB)), window(1));
            assertThatThrownBy(unknown::status).isInstanceOf(DaemonException.class);
            assertThatThrownBy(daemon.client::status).hasMessageContaining("--tls-cert");
        }
        try (TestDaemon plain = TestDaemon.ready(directory);
                DaemonClient client =
                        DaemonClient.connect(plain.daemon.address().toString(), curio)) {
            assertThatThrownBy(client::status).hasMessageContaining("does not speak TLS");
        }

        Files.writeString(server.key(), "not a key");
        assertThatIOException()
                .isThrownBy(() -> TestDaemon.ready(directory, settings(server)))
                .withMessageContainingAll("TLS", "server.key");
    }

    @Test
    void besideTlsOnTcpTheUnitsSocketNeedsNoCertificate() throws Exception {
        TlsFiles server = identity("server", "curio");
        TlsFiles curio = identity("curio", "server");
        List<String> command = new ArrayList<>(List.of(Tool.find("systemd-socket-activate"), "--listen=" + socket()));
        command.addAll(FakeDaemonMain.command(directory, FakeDaemonMain.Card.SOUND, "daemon.listen=127.0.0.1:0"));
        settings(server).forEach((key, value) -> command.add(key + "=" + value));
        try (Tool daemon = new Tool(directory, Map.of(), command);
                DaemonClient local = DaemonClient.connect(socket().toString())) {
            until(() -> get(local.attempt(window(0))).proved());
            String tcp = daemon.output().replaceFirst("(?s).*listening on (127[\\d.:]+).*", "$1");
            try (DaemonClient plain = DaemonClient.connect(tcp);
                    DaemonClient known = DaemonClient.connect(tcp, curio)) {
                assertThatThrownBy(plain::status).hasMessageContaining("--tls-cert");
                known.resume();
                daemon.awaitOutput("127.0.0.1 (CN=curio) calls Resume");
            }
        }
    }

    @Test
    void aReloadTakesRenewedCertificatesAndKeepsTheOldIfTheyAreBad() throws Exception {
        TlsFiles server = identity("server", "curio");
        TlsFiles curio = identity("curio", "server");
        try (TestDaemon daemon = TestDaemon.ready(directory, settings(server));
                DaemonClient early =
                        DaemonClient.connect(daemon.daemon.address().toString(), curio)) {
            early.status();
            identity("server", "curio");
            early.reload();

            Files.writeString(server.key(), "not a key");
            assertRefused(early::reload, Code.FAILED_PRECONDITION, "server.key");
            try (DaemonClient late =
                    DaemonClient.connect(daemon.daemon.address().toString(), curio)) {
                daemon.assertProves(late.prove(window(1)), window(1));
            }
        }
    }

    private static Map<String, String> settings(TlsFiles files) {
        return Map.of(
                "daemon.tls_certificate", files.certificate().toString(),
                "daemon.tls_key", files.key().toString(),
                "daemon.tls_client_ca", files.peerAuthority().toString());
    }

    /** A self-signed certificate for 127.0.0.1, whose holder trusts the one named {@code peer}. */
    private TlsFiles identity(String name, String peer) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        X500Name subject = new X500Name("CN=" + name);
        Date from = Date.from(Instant.now().minusSeconds(60));
        Date to = Date.from(Instant.now().plusSeconds(3600));
        byte[] certificate = new JcaX509v3CertificateBuilder(
                        subject, BigInteger.ONE, from, to, subject, keys.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                .getEncoded();
        return new TlsFiles(
                pem(name + ".pem", "CERTIFICATE", certificate),
                pem(name + ".key", "PRIVATE KEY", keys.getPrivate().getEncoded()),
                directory.resolve(peer + ".pem"));
    }

    private Path pem(String file, String label, byte[] der) throws IOException {
        String text = "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
        return Files.writeString(directory.resolve(file), text);
    }
}
