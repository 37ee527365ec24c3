package cuzk4j.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import cuzk.v1.ProvingEngineGrpc;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.protocol.Address;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A caller that has hung: it speaks just enough HTTP/2 to begin a call, and then sends no more of it. */
final class RawCaller implements AutoCloseable {
    static final int PING = 6;
    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int ACK = 1;
    private static final int SETTINGS = 4;
    private static final int END_HEADERS = 4;
    private static final int END_STREAM = 1;

    private final Socket socket;
    private final DataInputStream in;
    private int lastStream = -1;

    RawCaller(Address address) throws IOException {
        this(address, InetAddress.getLoopbackAddress());
    }

    RawCaller(Address address, InetAddress from) throws IOException {
        Address.Tcp tcp = (Address.Tcp) address;
        socket = new Socket(tcp.resolve().getAddress(), tcp.port(), from, 0);
        socket.setSoTimeout((int) Waiting.TIMEOUT.toMillis());
        in = new DataInputStream(socket.getInputStream());
        socket.getOutputStream().write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(ISO_8859_1));
        frame(SETTINGS, 0, 0, new byte[0]);
    }

    /** Announces a {@code Prove} of this length, and sends only its first 2 KiB. */
    RawCaller beginProve(int length) throws IOException {
        return beginProve(length, WireRequests.snap(0));
    }

    RawCaller beginProve(int length, SubmitProofRequest like) throws IOException {
        byte[] start = Arrays.copyOf(WireRequests.prove(like).toByteArray(), 2048);
        send(open(ProvingEngineGrpc.getProveMethod().getFullMethodName()), message(length, start));
        return this;
    }

    /** Sends the headers of a new call, and returns its stream. */
    int open(String method) throws IOException {
        ByteArrayOutputStream headers = new ByteArrayOutputStream();
        for (Map.Entry<String, String> header : List.of(
                Map.entry(":method", "POST"),
                Map.entry(":scheme", "http"),
                Map.entry(":path", "/" + method),
                Map.entry(":authority", "localhost"),
                Map.entry("content-type", "application/grpc"),
                Map.entry("te", "trailers"))) {
            // HPACK's literal form: a zero, then the name and the value, each after its length.
            headers.write(0);
            for (String text : List.of(header.getKey(), header.getValue())) {
                headers.write(text.length());
                headers.writeBytes(text.getBytes(ISO_8859_1));
            }
        }
        lastStream += 2;
        frame(HEADERS, END_HEADERS, lastStream, headers.toByteArray());
        return lastStream;
    }

    void send(int stream, byte[] data) throws IOException {
        frame(DATA, 0, stream, data);
    }

    /** Sends a whole request. */
    void finish(int stream, ByteString request) throws IOException {
        frame(DATA, END_STREAM, stream, message(request.size(), request.toByteArray()));
    }

    private static byte[] message(int length, byte[] start) {
        return ByteBuffer.allocate(5 + start.length)
                .put((byte) 0)
                .putInt(length)
                .put(start)
                .array();
    }

    void sendOneMoreByte() throws IOException {
        frame(DATA, 0, 1, new byte[1]);
    }

    /** Answers pings, as a proxy would, until the headers that end the call. Short values stand in them as text. */
    String awaitAnswer() throws IOException {
        while (true) {
            Map.Entry<Integer, byte[]> frame = readFrame();
            if (frame.getKey() == PING) {
                frame(PING, ACK, 0, frame.getValue());
            } else if (frame.getKey() == HEADERS) {
                return new String(frame.getValue(), ISO_8859_1);
            }
        }
    }

    /** The types of the frames that come until the daemon hangs up. */
    List<Integer> awaitHangUp() throws IOException {
        List<Integer> types = new ArrayList<>();
        try {
            while (true) {
                types.add(readFrame().getKey());
            }
        } catch (EOFException | SocketException hungUp) {
            return types;
        }
    }

    private Map.Entry<Integer, byte[]> readFrame() throws IOException {
        int lengthAndType = in.readInt();
        in.skipNBytes(5);
        return Map.entry(lengthAndType & 0xff, in.readNBytes(lengthAndType >>> 8));
    }

    private void frame(int type, int flags, int stream, byte[] payload) throws IOException {
        socket.getOutputStream()
                .write(ByteBuffer.allocate(9 + payload.length)
                        .putInt(payload.length << 8 | type)
                        .put((byte) flags)
                        .putInt(stream)
                        .put(payload)
                        .array());
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
