package cuzk4j.bridges.rpc;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An HTTP port with a thread for each connection, which is under the {@link SilenceWatch} from the moment that it is
 * accepted. The JDK's server shows a connection only with its first byte, so silent ones could use up its limit.
 */
public final class CallPort {
    private static final Logger LOG = LoggerFactory.getLogger(CallPort.class);

    /** It leaves descriptors for the stored calls. Only callers with a good token can reach it. */
    private static final int MOST_CONNECTIONS = 8192;

    private static final int BACKLOG = 1024;

    /** Closing with bytes unread would reset the connection, and a caller that is refused could lose the answer. */
    private static final int MOST_SKIPPED_BYTES = 64 << 10;

    public interface Handler {
        void handle(HttpCall call) throws IOException, InterruptedException;
    }

    private final ServerSocketChannel listener;
    private final InetSocketAddress address;
    private final SilenceWatch silence;
    private final Handler handler;
    private final Semaphore connections = new Semaphore(MOST_CONNECTIONS);

    public CallPort(InetSocketAddress address, SilenceWatch silence, Handler handler) throws IOException {
        this.silence = silence;
        this.handler = handler;
        listener = ServerSocketChannel.open();
        try {
            this.address = (InetSocketAddress) listener.bind(address, BACKLOG).getLocalAddress();
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Runs until the port is closed. */
    public void accept(Executor threads) throws InterruptedException {
        while (listener.isOpen()) {
            try {
                SocketChannel socket = listener.accept();
                connections.acquire();
                threads.execute(() -> silence.run(() -> serve(socket)));
            } catch (IOException e) {
                if (listener.isOpen()) {
                    LOG.warn("cannot take a connection: {}", e.getMessage());
                    Thread.sleep(Duration.ofSeconds(1));
                }
            }
        }
    }

    /** Takes no more connections, and gives the open ones this long to end. */
    public void close(Duration grace) throws IOException, InterruptedException {
        listener.close();
        if (connections.tryAcquire(MOST_CONNECTIONS, grace.toNanos(), TimeUnit.NANOSECONDS)) {
            connections.release(MOST_CONNECTIONS);
        }
    }

    private void serve(SocketChannel socket) {
        try (socket) {
            HttpCall call = new HttpCall(socket, silence);
            handler.handle(call);
            var _ = call.body().readNBytes(MOST_SKIPPED_BYTES);
        } catch (IOException | InterruptedException e) {
            LOG.debug("a call was broken off: {}", e.toString());
        } catch (RuntimeException | Error e) {
            LOG.error("internal error", e);
        } finally {
            connections.release();
        }
    }
}
