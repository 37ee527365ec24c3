package cuzk4j.server.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.server.monitor.HttpPort.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpPortTest {
    private static final int PATIENCE_MILLIS = 60_000;
    private static final String LARGE = "x".repeat((int) HttpPort.MOST_UNSENT_BYTES * 2 / 3);

    private final List<Socket> sockets = new ArrayList<>();
    private final CompletableFuture<Void> asked = new CompletableFuture<>();
    private final CompletableFuture<Reply> slow = new CompletableFuture<>();

    private HttpPort open(Duration lifetime) throws IOException {
        return new HttpPort(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), lifetime, uri -> {
            if (uri.path().equals("/slow")) {
                asked.complete(null);
                return slow;
            }
            return completedFuture(Reply.text(200, uri.path().equals("/large") ? LARGE : "body"));
        });
    }

    private Socket send(HttpPort port, String text) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port.port());
        sockets.add(socket);
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    /** All that arrives until the server closes the connection. */
    private static String rest(Socket socket) throws IOException {
        try {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (SocketException reset) {
            return "";
        }
    }

    @AfterEach
    void closeSockets() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "GET /hea", "GET / HTTP/1.1\r\nHost: a\r\n", "GET /slow HTTP/1.1\r\n\r\n"})
    void noConnectionOutlivesItsTime(String sent) throws IOException {
        try (HttpPort port = open(Duration.ofMillis(50))) {
            assertThat(rest(send(port, sent))).doesNotContain("200 OK");
        }
    }

    @Test
    void anAnswerThatIsNotReadMakesWayForANewOne() throws IOException {
        try (HttpPort port = open(Duration.ofHours(1))) {
            Socket unread = send(port, "GET /large HTTP/1.1\r\n\r\n");
            assertThat(unread.getInputStream().read()).isEqualTo('H');

            assertThat(rest(send(port, "GET /large HTTP/1.1\r\n\r\n")).length()).isGreaterThan(LARGE.length());
            assertThat(rest(unread).length()).isLessThan(LARGE.length());
        }
    }

    @Test
    void silentPeersAreBoundedAndShutNobodyOut() throws IOException {
        try (HttpPort port = open(Duration.ofHours(1))) {
            Socket waiting = send(port, "GET /slow HTTP/1.1\r\n\r\n");
            asked.join();
            List<Socket> silent = new ArrayList<>();
            for (int i = 0; i < 5 * HttpPort.MOST_CONNECTIONS; i++) {
                silent.add(send(port, i % 2 == 0 ? "" : "GET /hea"));
            }

            assertThat(rest(send(port, "GET /health HTTP/1.1\r\n\r\n")))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("body\n");
            for (Socket dropped : silent.subList(0, silent.size() - HttpPort.MOST_CONNECTIONS)) {
                assertThat(rest(dropped)).doesNotContain("200 OK");
            }
            slow.complete(Reply.text(200, "at last"));
            assertThat(rest(waiting)).endsWith("at last\n");
        }
    }

    @Test
    void onlyReadingIsServed() throws IOException {
        try (HttpPort port = open(Duration.ofHours(1))) {
            assertThat(rest(send(port, "HEAD / HTTP/1.0\r\n\r\n")))
                    .contains("Content-Length: 5")
                    .endsWith("\r\n\r\n");
            assertThat(rest(send(port, "POST / HTTP/1.1\r\n\r\n"))).startsWith("HTTP/1.1 405");
            assertThat(rest(send(port, "GET /%zz HTTP/1.1\r\n\r\n"))).startsWith("HTTP/1.1 400");
            assertThat(rest(send(port, "nonsense of four words\r\n\r\n"))).startsWith("HTTP/1.1 400");
        }
    }
}
