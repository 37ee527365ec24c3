package cuzk4j.checks.release;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;

/** A gateway on loopback that has only one stretch of a file as long as the verifying key of {@code wpost-2k}. */
final class BrokenGateway {
    private static final int FILE_BYTES = 3076;

    private BrokenGateway() {}

    /** The file's first bytes. */
    static byte[] content(int bytes) {
        byte[] file = new byte[FILE_BYTES];
        new Random(1).nextBytes(file);
        return Arrays.copyOf(file, bytes);
    }

    /** Lets the program download into {@code downloads} from a gateway that has the bytes {@code from} to {@code to}. */
    static Program.Outcome fetch(Program program, int from, int to) throws IOException, InterruptedException {
        HttpServer server = HttpServer.create(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", call -> answer(call, from, to));
        server.start();
        try {
            return program.run("fetch-params 2k --kinds wpost --params downloads --gateway http://127.0.0.1:"
                    + server.getAddress().getPort() + "/ipfs/");
        } finally {
            server.stop(0);
        }
    }

    private static void answer(HttpExchange call, int from, int to) throws IOException {
        if (Objects.toString(call.getRequestHeaders().getFirst("Range")).startsWith("bytes=" + from + "-")) {
            call.getResponseHeaders().set("Content-Range", "bytes " + from + "-" + (FILE_BYTES - 1) + "/" + FILE_BYTES);
            call.sendResponseHeaders(206, FILE_BYTES - from);
            call.getResponseBody().write(content(to), from, to - from);
            call.getResponseBody().flush();
        } else {
            call.sendResponseHeaders(404, -1);
        }
        // Throws when the body is short, and the server then drops the connection.
        call.getResponseBody().close();
    }
}
