package cuzk4j.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP and SOCKS5 proxy that wants a login, and leads only to one port on loopback. */
final class LoopbackProxy implements AutoCloseable {
    /** As it stands in a URL. */
    static final String LOGIN = "me:p%40ss";

    private static final String DECODED_LOGIN = "me:p@ss";
    private static final int SOCKS = 5;
    private static final int BY_PASSWORD = 2;

    final AtomicInteger admitted = new AtomicInteger();

    private final InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
    private final ServerSocket listener = new ServerSocket(0, 50, loopback);
    private final int serverPort;

    LoopbackProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> serve(client));
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    private void serve(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(loopback, serverPort)) {
            InputStream in = client.getInputStream();
            OutputStream out = client.getOutputStream();
            int first = in.read();
            if (first == SOCKS ? admitBySocks(in, out) : admitByHttp((char) first, in, out, server.getOutputStream())) {
                admitted.incrementAndGet();
                inBackground(() -> server.getInputStream().transferTo(out));
                in.transferTo(server.getOutputStream());
            }
        }
    }

    private static boolean admitByHttp(char first, InputStream in, OutputStream out, OutputStream server)
            throws IOException {
        StringBuilder head = new StringBuilder().append(first);
        for (int next; head.indexOf("\r\n\r\n") < 0 && (next = in.read()) >= 0; ) {
            head.append((char) next);
        }
        if (head.indexOf(Base64.getEncoder().encodeToString(DECODED_LOGIN.getBytes(ISO_8859_1))) < 0) {
            out.write("HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
                    .getBytes(ISO_8859_1));
            return false;
        }
        if (head.indexOf("CONNECT ") == 0) {
            out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
        } else {
            server.write(head.toString().getBytes(ISO_8859_1));
        }
        return true;
    }

    /** RFC 1928 and 1929. */
    private static boolean admitBySocks(InputStream in, OutputStream out) throws IOException {
        counted(in); // The methods on offer.
        out.write(new byte[] {SOCKS, BY_PASSWORD});
        in.skipNBytes(1);
        boolean known = (counted(in) + ":" + counted(in)).equals(DECODED_LOGIN);
        out.write(new byte[] {1, (byte) (known ? 0 : 1)});
        if (known) {
            in.skipNBytes(4); // A connection to a name,
            counted(in);
            in.skipNBytes(2); // and its port.
            out.write(new byte[] {SOCKS, 0, 0, 1, 0, 0, 0, 0, 0, 0});
        }
        return known;
    }

    private static String counted(InputStream in) throws IOException {
        return new String(in.readNBytes(in.read()), ISO_8859_1);
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void inBackground(Work work) {
        Thread.startVirtualThread(() -> {
            try {
                work.run();
            } catch (IOException _) {
                // One side has closed.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
