package cuzk4j.cli.fetch;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Serves files by CID on loopback, with the faults that real gateways have. */
final class LoopbackGateway implements AutoCloseable {
    final List<String> ranges = new CopyOnWriteArrayList<>();
    volatile boolean honoursRanges = true;
    volatile int mostBytesAnAnswer = Integer.MAX_VALUE;

    private final Map<String, byte[]> files;
    private final HttpServer server;

    LoopbackGateway(Map<String, byte[]> files) {
        this.files = files;
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/ipfs/", this::answer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.start();
    }

    URI uri() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/ipfs/");
    }

    private void answer(HttpExchange exchange) throws IOException {
        String range = String.valueOf(exchange.getRequestHeaders().getFirst("Range"));
        ranges.add(range);
        byte[] file = files.get(exchange.getRequestURI().getPath().substring("/ipfs/".length()));
        int from = honoursRanges ? Integer.parseInt(range.replaceAll("\\D", "")) : 0;
        if (file == null || from >= file.length) {
            exchange.sendResponseHeaders(file == null ? 404 : 416, -1);
            exchange.close();
            return;
        }
        exchange.sendResponseHeaders(honoursRanges ? 206 : 200, file.length - from);
        exchange.getResponseBody().write(file, from, Math.min(file.length - from, mostBytesAnAnswer));
        exchange.getResponseBody().flush();
        // Throws when the body is short, and the server then drops the connection.
        exchange.getResponseBody().close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
