package cuzk4j.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A gateway on loopback with one file, which answers as a test tells it to. */
final class LoopbackGateway implements AutoCloseable {
    static {
        // Or each answer's body waits 40 ms for the acknowledgement of its headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    interface Manner {
        void answer(Call call) throws Exception;
    }

    /** A request for the bytes from {@code from} up to {@code to}, and the ways to answer it. */
    record Call(HttpExchange exchange, byte[] file, int from, int to) {
        void honestly() throws IOException {
            range(from, file, to - from);
        }

        /** Says that the bytes start at {@code claimedFrom}, and breaks the connection after {@code mostBytes}. */
        void range(int claimedFrom, byte[] content, int mostBytes) throws IOException {
            header(
                    "Content-Range",
                    "bytes " + claimedFrom + "-" + (claimedFrom + to - from - 1) + "/" + content.length);
            exchange.sendResponseHeaders(206, to - from);
            exchange.getResponseBody().write(content, from, Math.min(to - from, mostBytes));
            exchange.getResponseBody().flush();
        }

        void whole(int mostBytes) throws IOException {
            exchange.sendResponseHeaders(200, file.length);
            exchange.getResponseBody().write(file, 0, Math.min(file.length, mostBytes));
            exchange.getResponseBody().flush();
        }

        void page(String type, boolean statesLength) throws IOException {
            byte[] page = "<html>Sign in to use this network</html>".getBytes(US_ASCII);
            header("Content-Type", type);
            exchange.sendResponseHeaders(200, statesLength ? page.length : 0);
            exchange.getResponseBody().write(page);
        }

        void status(int status) throws IOException {
            exchange.sendResponseHeaders(status, -1);
        }

        Call header(String name, String value) {
            exchange.getResponseHeaders().set(name, value);
            return this;
        }
    }

    final List<Call> calls = new CopyOnWriteArrayList<>();

    private final byte[] file;
    private final Manner manner;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    LoopbackGateway(byte[] file, @Nullable SSLContext tls, Manner manner) throws IOException {
        this.file = file;
        this.manner = manner;
        InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
        if (tls == null) {
            server = HttpServer.create(address, 0);
        } else {
            HttpsServer secure = HttpsServer.create(address, 0);
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
            server = secure;
        }
        server.createContext("/ipfs/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    HttpUrl url() {
        String scheme = server instanceof HttpsServer ? "https" : "http";
        return HttpUrl.get(scheme + "://127.0.0.1:" + server.getAddress().getPort() + "/ipfs/");
    }

    private void answer(HttpExchange exchange) throws IOException {
        String[] range = Objects.requireNonNull(exchange.getRequestHeaders().getFirst("Range"))
                .split("[=-]", -1);
        int to = range[2].isEmpty() ? file.length : Math.min(file.length, Integer.parseInt(range[2]) + 1);
        Call call = new Call(exchange, file, Integer.parseInt(range[1]), to);
        calls.add(call);
        try {
            manner.answer(call);
        } catch (Exception e) {
            throw new IOException(e);
        }
        // Throws when the body is short, and the server then drops the connection.
        exchange.getResponseBody().close();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
